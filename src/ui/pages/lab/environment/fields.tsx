import { Code, Group, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { codeIn } from '../../../../envs/own/host';
import { Hint } from '../../../components/blocks';
import { Select } from '../../../components/controls/Select';
import { CodeBox } from '../../../components/own/OwnEditor';
import { nameIn } from '../../../components/own/templates';
import { agreeTo, EXAMPLES, useEnvironments, type Draft } from './store';

interface Props {
  draft: Draft;
  readOnly: boolean;
  isShort: boolean;
  onEdit(changes: Partial<Draft>): void;
}

export function ModuleFields({ draft: { code }, readOnly, onEdit, isShort }: Props): ReactNode {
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
      <Select
        aria-label="Start from"
        disabled={readOnly}
        placeholder="Start from an example, or your own…"
        options={starts.map(([label], index) => [index, label] as const)}
        onChange={(index) => {
          // So that what is on screen can be chosen again.
          agreeTo({ code });
          onEdit({ code: starts[index][1] });
        }}
      />
      <CodeBox
        label="Your environment"
        height={isShort ? 'min(18rem, 36dvh)' : 'min(26rem, 52dvh)'}
        code={code}
        readOnly={readOnly}
        onChange={(next) => onEdit({ code: next })}
      />
      <Hint>
        It runs in a sandbox with no imports, network or timers. The same seed must give the same task.
      </Hint>
    </>
  );
}

export function ServerFields({ draft: { address, turnLimit }, readOnly, onEdit }: Props): ReactNode {
  return (
    <>
      <Group gap="xs" align="start">
        <TextInput
          flex="1 1 14rem"
          label="Server address"
          readOnly={readOnly}
          value={address}
          onChange={(event) => onEdit({ address: event.currentTarget.value })}
        />
        <TextInput
          w="6rem"
          label="Turn limit"
          inputMode="numeric"
          readOnly={readOnly}
          value={turnLimit}
          onChange={(event) => onEdit({ turnLimit: event.currentTarget.value })}
        />
      </Group>
      <Hint>
        The page connects only when you check, play or fork. The lab's Python package serves a GEM game, a
        TextArena game or a class of yours:
      </Hint>
      <Code block>credit-lab-env --gem game:GuessTheNumber-v0-easy</Code>
    </>
  );
}
