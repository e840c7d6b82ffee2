import { Code, Stack } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import type { WrittenToken } from '../../../core/rollout';
import { Probabilities } from '../credit/Probabilities';
import { chance, fixed, signed } from '../format';
import { alternativesOf } from './context';
import classes from './Tokens.module.css';

/** One token's numbers, and what the model might have written instead. */
export function TokenFacts({
  token,
  turn,
  advantage,
}: {
  token: WrittenToken;
  turn: number;
  advantage: number;
}): ReactNode {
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
      <dl className={`numeric ${classes.facts}`}>
        {Object.entries(facts).map(([name, fact]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{fact}</dd>
          </Fragment>
        ))}
      </dl>
      <Probabilities decisions={[alternativesOf(token, 'Likeliest here')]} />
    </Stack>
  );
}
