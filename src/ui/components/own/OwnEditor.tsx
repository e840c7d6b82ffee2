import { Button, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Callout } from '../blocks';
import { Select } from '../controls/Select';
import { deferred } from '../Deferred';
import type { EditorProps } from './CodeEditor';
import { keep, noteTyped, useIsAllowed, useOwnCode } from './store';
import { nameIn, TEMPLATES } from './templates';

const CodeEditor = deferred(() => import('./CodeEditor'));

export function CodeBox({ height, ...props }: EditorProps & { height: string }): ReactNode {
  return (
    <div style={{ height }}>
      <CodeEditor {...props} />
    </div>
  );
}

interface Props {
  code: string;
  height: string;
  onChange(code: string): void;
}

/** An estimator to edit. Code that came from elsewhere can only be read, until the visitor agrees to run it. */
export function OwnEditor({ code, height, onChange }: Props): ReactNode {
  const isAllowed = useIsAllowed(code);
  const earlier = useOwnCode(({ kept }) => kept).filter(
    (one) => one !== code && !Object.values(TEMPLATES).includes(one),
  );
  const starts = [
    ...Object.entries(TEMPLATES).map(([title, one]) => [one, { title, group: 'Templates' }] as const),
    ...earlier.map(
      (one, index) => [one, { title: `${index + 1}. ${nameIn(one)}`, group: 'Your earlier ones' }] as const,
    ),
  ];
  const change = (other: string, from?: string): void => {
    noteTyped(other, from);
    onChange(other);
  };
  return (
    <Stack gap="xs">
      {!isAllowed && (
        <Callout color="yellow" title="This code came with a link or a file">
          It has not been run. Read it first. It can reach neither the network, nor storage, nor your keys.
          <Button display="block" mt={6} size="xs" onClick={() => keep(code)}>
            Run this code
          </Button>
        </Callout>
      )}
      <Select
        aria-label="Start from"
        placeholder="Start from a template or an earlier estimator…"
        options={starts.map(([, label], index) => [index, label] as const)}
        onChange={(index) => change(starts[index][0])}
      />
      <CodeBox
        label="Your estimator"
        height={height}
        code={code}
        readOnly={!isAllowed}
        onChange={(typed) => change(typed, code)}
      />
    </Stack>
  );
}
