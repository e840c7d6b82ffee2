import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { OWN } from '../../../algorithms/advantages/methods/own';
import type { Scorecard } from '../../../experiments/truth/scorecard';
import { describeDifference } from '../../../experiments/verdict';
import { fixed } from '../../components/format';

/** The visitor's score in one line, since the scorecard itself is out of sight while they type. */
export function Standing({ card }: { card?: Scorecard }): ReactNode {
  const gap = card?.againstGrpo[OWN];
  const [own, oracle] = [OWN, 'true-credit'].map(
    (name) => card?.rows.find(({ estimator }) => estimator === name)?.batchCosine?.value,
  );
  return (
    <Text size="sm" role="status" aria-label="Your score" className="numeric">
      {own === undefined || !gap || oracle === undefined ? (
        'Your score appears here once the scorecard below has it.'
      ) : (
        <>
          Your gradient's cosine to the true one is <b>{fixed(own)}</b>, which is{' '}
          {describeDifference(gap, "GRPO's", fixed)}. The oracle's is {fixed(oracle)}.
        </>
      )}
    </Text>
  );
}
