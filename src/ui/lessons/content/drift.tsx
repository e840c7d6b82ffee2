import type { ReactNode } from 'react';
import { sum } from '../../../core/math';
import { quantile } from '../../../core/statistics';
import type { Run } from '../../../training/run';
import { MeasureChart } from '../../compare/MeasureChart';
import { MEAN_ADVANTAGE, REWARD, scoreOverSeeds } from '../../compare/measures';
import { StopsChart } from '../../lab/charts/StopsChart';
import { fixed, percent, withMargin } from '../../shared/format';
import { contrast, measuresView, scoreText } from '../findings';
import type { Lesson, ViewProps } from '../lesson';

const ALCHEMY = { preset: 'cod-alchemy', changes: { updates: 30 }, seeds: 3, controls: ['updates'] };
const DRIFT = { ...MEAN_ADVANTAGE, range: [0, 0] as [number, number] };

/** The mean turn on which the solve episodes of these runs ended, in success or otherwise. */
function meanLength(runs: Run[], succeeded: boolean): number {
  const stops = runs.flatMap(({ history }) => history.flatMap((metrics) => Object.entries(metrics.stops)));
  const counts = stops.filter(([stop]) => (stop === 'success') === succeeded).map(([, byTurn]) => byTurn);
  return (
    sum(counts.flatMap((byTurn) => byTurn.map((count, turn) => count * (turn + 1)))) /
    Math.max(1, sum(counts.flat()))
  );
}

function LengthView({ experiment }: ViewProps): ReactNode {
  return (
    <div className="chart-grid">
      <MeasureChart experiment={experiment} measure={DRIFT} height={16} empty="The first run is starting." />
      <StopsChart run={experiment.results[0][0]} />
    </div>
  );
}

export const drift: Lesson = {
  title: 'Why the mean advantage drifts',
  summary:
    'Advantages are centred in every group, yet their mean is not zero. Find the cause, and see what reweighting does.',
  topic: 'CoD',
  steps: [
    {
      ...ALCHEMY,
      title: 'Centred, but not balanced',
      setting:
        "In Alchemy the agent combines elements until it makes the target or runs out of rounds. Within a group, the episodes' advantages sum to zero. The loss, however, averages over decisions, not over episodes.",
      question: 'What is the mean advantage per decision?',
      options: { negative: 'Below zero', zero: 'Zero, within noise', positive: 'Above zero' },
      variants: { 'No reweighting': { 'credit.reweight': false } },
      View: LengthView,
      explain([runs]) {
        const score = scoreOverSeeds(runs, DRIFT)!;
        return {
          answer: Math.abs(score.mean) <= score.margin! ? 'zero' : score.mean < 0 ? 'negative' : 'positive',
          text: [
            `The mean advantage per decision was ${withMargin(score, 4)}. A successful episode took ${fixed(meanLength(runs, true), 1)} turns on average, and a failed one ${fixed(meanLength(runs, false), 1)}.`,
            'An episode counts once for each of its decisions, so the longer kind outweighs the shorter. Where failures are the long ones, most decisions are pushed down, good ones among them. CoD reports that this destabilises a large model.',
          ],
        };
      },
    },
    {
      ...ALCHEMY,
      title: 'Reweighting',
      setting:
        'When a batch leans negative, CoD multiplies each advantage A by exp(A/T), and finds by bisection the temperature T that brings the mean back to zero.',
      question: 'With reweighting on, what happens to the reward after training?',
      options: {
        higher: 'It is clearly higher',
        lower: 'It is clearly lower',
        'within noise': 'There is no clear difference',
      },
      variants: { Off: { 'credit.reweight': false }, Reweighted: { 'credit.reweight': true } },
      controls: ['optimiser.staleness', 'updates'],
      View: measuresView([REWARD, DRIFT]),
      explain([off, on]) {
        const { verdict, text } = contrast(on, off, REWARD);
        const batches = on.flatMap(({ history }) => history);
        const temperatures = batches.flatMap(({ temperature }) => temperature ?? []);
        const acted =
          temperatures.length > 0
            ? `It acted on ${percent(temperatures.length / batches.length)} of the batches, at a median temperature of ${fixed(quantile(temperatures, 0.5), 1)}`
            : 'It never had to act';
        return {
          answer: verdict,
          text: [
            `${acted}. The mean advantage was ${scoreText(off, DRIFT, 4)} without it and ${scoreText(on, DRIFT, 4)} with it. The reward on unseen tasks changed by ${text}.`,
            'Reweighting makes good decisions count for more and bad ones for less, without changing any sign. It is a guard for training on stale samples, not a faster way to learn. Raise the staleness to test it there.',
          ],
        };
      },
    },
  ],
};
