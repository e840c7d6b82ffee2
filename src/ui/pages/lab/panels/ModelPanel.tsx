import { Code, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { weightCount } from '../../../../policies/contract';
import { BASES } from '../../../../policies/language/bases';
import { describeBase } from '../../../../policies/language/bases/base';
import { HEADS, shapesOf } from '../../../../policies/language/model';
import type { Run } from '../../../../training/run';
import { Facts, Hint } from '../../../components/blocks';
import { whole } from '../../../components/format';

/** The card of the run's base model. */
export default function ModelPanel({ run: { config } }: { run: Run }): ReactNode {
  const base = BASES[config.policy.base];
  const { architecture, title, scope, tokens, sha256 } = base;
  const { layers, width, window, context, words } = architecture;
  const facts = {
    'Base model': `${title}. It has words for ${scope}.`,
    Shape: `A decoder-only transformer of ${whole(weightCount(shapesOf(architecture)))} weights: ${layers} layers of width ${width}, with ${HEADS} heads and a context of ${context} tokens. Each position's input embeds its own token and the ${window - 1} before it.`,
    'Pre-training': `${(tokens / 1e6).toFixed(1)} million tokens of play. ${describeBase(base)} The Results tab shows what it could already do.`,
    'What it gets':
      'Text alone: no features, no list of legal moves and no search. It samples from its whole vocabulary, and the environment reads the reply. Each task is a new context, so only the note passes between tasks.',
    'SHA-256': sha256,
  };
  return (
    <div className="chart-grid">
      <Facts facts={facts} />
      <Stack gap={4}>
        <Hint fw={600}>Its {words.length} words</Hint>
        <Group gap={4}>
          {words.map((word) => (
            <Code key={word}>{word}</Code>
          ))}
        </Group>
      </Stack>
    </div>
  );
}
