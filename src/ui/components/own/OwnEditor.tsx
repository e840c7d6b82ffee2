import { Alert, Button, NativeSelect, Stack } from '@mantine/core';
import { lazy, type ReactNode } from 'react';
import { Deferred } from '../Deferred';
import { keep, noteTyped, useIsAllowed, useOwnCode } from './store';
import { nameIn, TEMPLATES } from './templates';

const CodeEditor = lazy(() => import('./CodeEditor'));

interface Props {
  code: string;
  height: string;
  onChange(code: string): void;
}

/** An estimator to edit. Code that came from elsewhere can only be read, until the visitor agrees to run it. */
export function OwnEditor({ code, height, onChange }: Props): ReactNode {
  const isAllowed = useIsAllowed(code);
  const templates = Object.entries(TEMPLATES);
  const earlier = useOwnCode(({ kept }) => kept).filter(
    (one) => one !== code && !Object.values(TEMPLATES).includes(one),
  );
  const starts = [...templates, ...earlier.map((one, index) => [`${index + 1}. ${nameIn(one)}`, one])];
  const items = starts.map(([label], index) => ({ label, value: String(index) }));
  const startFrom = (other: string): void => {
    noteTyped(other);
    onChange(other);
  };
  return (
    <Stack gap="xs">
      {!isAllowed && (
        <Alert color="yellow" p="xs" title="This code came with a link or a file">
          It has not been run. Read it first. It can reach neither the network, nor storage, nor your keys.
          <Button display="block" mt={6} size="xs" onClick={() => keep(code)}>
            Run this code
          </Button>
        </Alert>
      )}
      <NativeSelect
        size="xs"
        aria-label="Start from"
        value=""
        data={[
          { value: '', label: 'Start from a template or an earlier estimator…', disabled: true },
          { group: 'Templates', items: items.slice(0, templates.length) },
          ...(earlier.length > 0
            ? [{ group: 'Your earlier ones', items: items.slice(templates.length) }]
            : []),
        ]}
        onChange={(event) => startFrom(starts[Number(event.currentTarget.value)][1])}
      />
      <div style={{ height }}>
        <Deferred>
          <CodeEditor
            code={code}
            readOnly={!isAllowed}
            onChange={(typed) => {
              noteTyped(typed, code);
              onChange(typed);
            }}
          />
        </Deferred>
      </div>
    </Stack>
  );
}
