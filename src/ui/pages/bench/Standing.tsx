import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { OWN } from '../../../algorithms/advantages/methods/own';
import type { Scorecard } from '../../../experiments/truth/scorecard';
import { fixed } from '../../components/format';

/** The visitor's score in one line, since the scorecard itself is out of sight while they type. */
export function Standing({ card }: { card?: Scorecard }): ReactNode {
  const [own, grpo, oracle] = [OWN, 'grpo', 'true-credit'].map(
    (name) => card?.rows.find(({ estimator }) => estimator === name)?.batchCosine?.value,
  );
  return (
    <Text size="sm" role="status" aria-label="Your score" className="numeric">
      {own === undefined || grpo === undefined || oracle === undefined ? (
        'Your score appears here once the scorecard below has it.'
      ) : (
        <>
          Your gradient's cosine to the true one is <b>{fixed(own)}</b>. GRPO's is {fixed(grpo)}, and the
          oracle's {fixed(oracle)}.
        </>
      )}
    </Text>
  );
}
