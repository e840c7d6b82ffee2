import { Code, Group, NativeSelect, Text, TextInput } from '@mantine/core';
import { lazy, type ReactNode } from 'react';
import { codeIn } from '../../../../envs/own/host';
import { Deferred } from '../../../components/Deferred';
import { nameIn } from '../../../components/own/templates';
import { agreeTo, EXAMPLES, useEnvironments, type Draft } from './store';

const CodeEditor = lazy(() => import('../../../components/own/CodeEditor'));

interface Props {
  draft: Draft;
  readOnly: boolean;
  onEdit(changes: Partial<Draft>): void;
}

export function ModuleFields({
  draft: { code },
  readOnly,
  onEdit,
  isShort,
}: Props & { isShort: boolean }): ReactNode {
  const { draft: typed, agreed } = useEnvironments();
  const earlier = [...new Set([typed.code, ...agreed.flatMap((key) => codeIn(key) ?? [])])].filter(
    (one) => one !== code && !Object.values(EXAMPLES).includes(one),
  );
  const starts = [
    ...Object.entries(EXAMPLES),
    ...earlier.map((one, index) => [`Yours ${index + 1}: ${nameIn(one)}`, one]),
  ];
  return (
    <>
      <NativeSelect
        size="xs"
        aria-label="Start from"
        disabled={readOnly}
        value=""
        data={[
          { value: '', label: 'Start from an example, or your own……', disabled: true },
          ...starts.map(([label], index) => ({ label, value: String(index) })),
        ]}
        onChange={(event) => {
          // So that what is on screen can be chosen again.
          agreeTo({ code });
          onEdit({ code: starts[Number(event.currentTarget.value)][1] });
        }}
      />
      <div style={{ height: isShort ? 'min(18rem, 36dvh)' : 'min(26rem, 52dvh)' }}>
        <Deferred>
          <CodeEditor
            label="Your environment"
            code={code}
            readOnly={readOnly}
            onChange={(next) => onEdit({ code: next })}
          />
        </Deferred>
      </div>
      <Text size="xs" c="dimmed">
        It runs in a sandbox with no imports, network or timers. The same seed must give the same task.
      </Text>
    </>
  );
}

export function ServerFields({ draft: { address, turnLimit }, readOnly, onEdit }: Props): ReactNode {
  return (
    <>
      <Group gap="xs" align="start">
        <TextInput
          size="xs"
          flex="1 1 14rem"
          label="Server address"
          readOnly={readOnly}
          value={address}
          onChange={(event) => onEdit({ address: event.currentTarget.value })}
        />
        <TextInput
          size="xs"
          w="6rem"
          label="Turn limit"
          inputMode="numeric"
          readOnly={readOnly}
          value={turnLimit}
          onChange={(event) => onEdit({ turnLimit: event.currentTarget.value })}
        />
      </Group>
      <Text size="xs" c="dimmed">
        The page connects only when you check, play or fork. The lab's Python package serves a GEM game, a
        TextArena game or a class of yours:
      </Text>
      <Code block>credit-lab-env --gem game:GuessTheNumber-v0-easy</Code>
    </>
  );
}
