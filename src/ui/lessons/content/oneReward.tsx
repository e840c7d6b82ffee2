import { Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { maximum } from '../../../core/math';
import { isFlat, turnsOf } from '../../../core/rollout';
import type { Run, Sample } from '../../../training/run';
import { FLAT_GROUPS, GRADIENT_NORM, overTraining, REWARD } from '../../compare/measures';
import type { Cell } from '../../credit/cell';
import { CreditMap } from '../../credit/CreditMap';
import { TurnDetail } from '../../credit/TurnDetail';
import { Empty } from '../../shared/Empty';
import { fixed, percent, plural, signed, whole } from '../../shared/format';
import { contrast, meanScore, measuresView, scoreText } from '../findings';
import type { Lesson, ViewProps } from '../lesson';

const ONE_LAKE = {
  preset: 'cod-lake',
  changes: {
    updates: 40,
    'sequence.tasks': 1,
    'policy.imitationSteps': 0,
    'credit.estimator': 'grpo',
    'credit.reweight': false,
    'loss.objective': 'clipped',
    'loss.aggregation': 'sequence-mean',
  },
};

const LOSS = overTraining('Loss', (metrics) => metrics.optimisation?.loss);

/** The kept turns that went back to a tile already visited, and were given positive credit. */
function rewardedWaste({ group, credit }: Sample): Cell[] {
  return group.rollouts.flatMap((played, rollout) =>
    turnsOf(played).flatMap(({ signals }, turn) =>
      signals?.stalled && credit[rollout][turn].advantage > 0 ? { rollout, turn } : [],
    ),
  );
}

function clearestSample({ samples }: Run): Sample | undefined {
  return (
    samples.find((sample) => rewardedWaste(sample).length > 0) ??
    samples.find(({ group }) => !isFlat(group)) ??
    samples[0]
  );
}

function GroupView({ experiment }: ViewProps): ReactNode {
  const [run] = experiment.results[0];
  const sample = run.after && clearestSample(run);
  const [chosen, setChosen] = useState<{ sample: Sample; cell: Cell }>();
  if (!sample) return <Empty>A group appears here when the run has finished.</Empty>;
  const cell =
    chosen?.sample === sample ? chosen.cell : (rewardedWaste(sample)[0] ?? { rollout: 0, turn: 0 });
  return (
    <Stack className="card" gap="sm">
      <Text size="sm" c="dimmed">
        One group of update {sample.update}: attempts at the same lake. Choose any turn.
      </Text>
      <CreditMap
        group={sample.group}
        credit={sample.credit}
        selected={cell}
        onSelect={(next) => setChosen({ sample, cell: next })}
      />
      <TurnDetail group={sample.group} credit={sample.credit} cell={cell} options={run.config.credit} />
    </Stack>
  );
}

export const oneReward: Lesson = {
  title: 'One reward, many turns',
  summary: 'What GRPO can and cannot see, why flat groups teach nothing, and why its loss is near zero.',
  topic: 'GRPO',
  steps: [
    {
      ...ONE_LAKE,
      title: 'Which turn gets the credit?',
      setting:
        'An agent crosses a frozen lake and is rewarded only at the goal. GRPO plays the same lake several times and compares the attempts.',
      question: 'A winning rollout wastes a move on the way. What credit does that move get?',
      options: { less: 'Less than the useful moves', same: 'The same as every other move' },
      variants: { GRPO: {} },
      seeds: 1,
      controls: ['batch.rollouts', 'updates'],
      View: GroupView,
      explain([[run]]) {
        const rows = run.samples.flatMap(({ credit }) =>
          credit.map((turns) => turns.map(({ advantage }) => advantage)),
        );
        const spread = maximum(
          rows.map((row) => Math.max(...row) - Math.min(...row)),
          0,
        );
        const sample = clearestSample(run);
        const [cell] = sample ? rewardedWaste(sample) : [];
        return {
          answer: spread > 0 ? 'less' : 'same',
          text: [
            `Over the ${plural(rows.length, 'rollout')} kept from this run, the largest gap between two turns of one rollout is ${fixed(spread, 3)}. ` +
              (cell
                ? `Below, turn ${cell.turn + 1} of rollout ${cell.rollout + 1} ended on a tile already visited, and still got ${signed(sample!.credit[cell.rollout][cell.turn].advantage)}.`
                : ''),
            'GRPO sees one number per rollout, so it can tell good rollouts from bad ones, but not good turns from bad ones. A wasted move loses out only on average, over many groups.',
          ],
        };
      },
    },
    {
      ...ONE_LAKE,
      title: 'Flat groups',
      setting:
        'The baseline is the mean of the group. When all its rollouts earn the same reward, the group is flat, and every advantage in it is zero. Both variants play the same number of rollouts per update.',
      question: 'Which has the larger share of flat groups?',
      options: {
        lower: 'Many small groups',
        higher: 'A few large groups',
        'within noise': 'There is no clear difference',
      },
      variants: {
        'Small groups': { 'batch.groups': 64, 'batch.rollouts': 2 },
        'Large groups': { 'batch.groups': 8, 'batch.rollouts': 16 },
      },
      seeds: 3,
      controls: ['updates'],
      View: measuresView([FLAT_GROUPS, REWARD]),
      explain: ([small, large]) => ({
        answer: contrast(large, small, FLAT_GROUPS).verdict,
        text: [
          `With ${small[0].config.batch.rollouts} rollouts a group, ${percent(meanScore(small, FLAT_GROUPS))} of groups were flat; with ${large[0].config.batch.rollouts}, ${percent(meanScore(large, FLAT_GROUPS))}. The final reward on unseen lakes was ${scoreText(small, REWARD)} against ${scoreText(large, REWARD)}.`,
          'A flat group costs as much to play as any other and gives no gradient. Rewards can vary across the whole batch while nothing is learned, as only differences inside a group count.',
        ],
      }),
    },
    {
      ...ONE_LAKE,
      title: 'A loss that says nothing',
      setting:
        'In supervised learning, a falling loss means progress. Here the loss is minus the mean of ratio × advantage, with each rollout weighted alike.',
      question: 'What does the loss do while the agent trains?',
      options: { moves: 'It moves clearly away from zero', zero: 'It stays at zero' },
      variants: { GRPO: {} },
      seeds: 1,
      controls: ['optimiser.steps', 'updates'],
      View: measuresView([{ ...LOSS, range: [-0.01, 0.01] }, REWARD, GRADIENT_NORM]),
      explain([runs]) {
        const [{ history, before, checkpoint }] = runs;
        const largest = maximum(
          history.map((metrics) => Math.abs(LOSS.curve(metrics) ?? 0)),
          0,
        );
        return {
          answer: largest < 1e-4 ? 'zero' : 'moves',
          text: [
            `In ${whole(checkpoint!.update)} updates the loss was never further than ${largest.toExponential(1)} from zero. Meanwhile the reward on unseen lakes went from ${fixed(before!.reward)} to ${scoreText(runs, REWARD)}, and the gradient norm averaged ${scoreText(runs, GRADIENT_NORM, 3)}.`,
            "On the first step on a batch every ratio is one, and a group's advantages sum to zero. So the loss is zero although its slope is not. Raise the sample reuse to see it move, and watch reward and gradient norm instead.",
          ],
        };
      },
    },
  ],
};
