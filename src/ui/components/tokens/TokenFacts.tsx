import { Box, Code, Flex, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { WrittenToken } from '../../../core/rollout';
import { Probabilities } from '../credit/Probabilities';
import { chance, fixed, signed } from '../format';
import { alternativesOf } from './context';

interface Props {
  token: WrittenToken;
  turn: number;
  advantage: number;
}

/** One token's numbers, and what the model might have written instead. */
export function TokenFacts({ token, turn, advantage }: Props): ReactNode {
  const { text, logProb, entropy, change } = token;
  const facts = {
    Advantage: signed(advantage, 3),
    Probability: chance(logProb),
    Entropy: `${fixed(entropy)} nats`,
    ...(change && {
      'Under the base model': chance(change.base),
      'This update': `${chance(change.before)} → ${chance(change.after)}`,
      Ratio: `${fixed(change.ratio, 3)}, ${change.clipped ? 'clipped' : 'not clipped'}`,
    }),
  };
  return (
    <Stack gap={6} role="group" aria-label="The token">
      <h4 className="card-title">
        <Code fw={600}>{text}</Code> in turn {turn + 1}
      </h4>
      <Box component="dl" className="numeric" fz="xs">
        {Object.entries(facts).map(([name, fact]) => (
          <Flex key={name} justify="space-between" gap={8}>
            <dt className="muted">{name}</dt>
            <dd>{fact}</dd>
          </Flex>
        ))}
      </Box>
      <Probabilities decisions={[alternativesOf(token, 'Likeliest here')]} />
    </Stack>
  );
}
