import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { bestFirst } from '../../../core/lists';
import { rolloutName, rolloutReward, turnsOf, type Group } from '../../../core/rollout';
import { Empty } from '../../components/blocks';
import { Transcript } from '../../components/credit/Transcript';
import { fixed, plural } from '../../components/format';

/** A group's highest and lowest rewards side by side, from the first turn on which they act differently. */
export function BestAndWorst({ group: { rollouts } }: { group: Group }): ReactNode {
  const rewards = rollouts.map(rolloutReward);
  const ranked = bestFirst(
    [...rollouts.keys()].filter((index) => rewards[index] !== null),
    (index) => rewards[index]!,
  );
  const pair = [ranked[0], ranked.at(-1)!];
  if (rewards[pair[0]] === rewards[pair[1]])
    return <Empty>No two scored rollouts of this group differ in reward.</Empty>;
  const [best, worst] = pair.map((index) => turnsOf(rollouts[index]));
  let shared = 0;
  while (best[shared] && best[shared].action === worst[shared]?.action) shared++;
  const isSame = shared === best.length && shared === worst.length;
  return (
    <Stack gap={6}>
      <Text size="sm" role="status" aria-label="Where they part">
        {isSame
          ? 'They act alike on every turn, so the difference in reward is not their own doing.'
          : shared === 0
            ? 'They part on the first turn.'
            : `They act alike for ${plural(shared, 'turn')}, and part on turn ${shared + 1}.`}
      </Text>
      <div className="chart-grid">
        {pair.map((index, side) => {
          const turn = Math.min(shared, [best, worst][side].length - 1);

          const title = side === 0 ? 'Best' : 'Worst';
          return (
            <Stack key={title} gap={4} miw={0}>
              <h3 className="card-title numeric">
                {title}: {rolloutName(rollouts[index], index)}, reward {fixed(rewards[index]!)}
              </h3>
              <Transcript label={title} rollout={rollouts[index]} turn={turn} />
            </Stack>
          );
        })}
      </div>
    </Stack>
  );
}
