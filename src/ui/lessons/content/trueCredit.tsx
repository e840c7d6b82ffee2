import { Text } from '@mantine/core';
import type { ComponentType, ReactNode } from 'react';
import type { Measured, ScorecardRow } from '../../../analysis/truth/scorecard';
import TrueCreditPanel from '../../inspect/TrueCreditPanel';
import { Empty } from '../../shared/Empty';
import { fixed } from '../../shared/format';
import type { Finding, Lesson, ViewProps } from '../lesson';

const HALF_TRAINED = {
  preset: 'cod-lake',
  changes: { updates: 30 },
  variants: { CoD: {} },
  seeds: 1,
  controls: ['updates'],
};

type Rows = Record<string, ScorecardRow>;

const shown = (measured: Measured | null): string =>
  measured ? `${fixed(measured.value)} ± ${fixed(measured.error)}` : 'not measurable here';

function scorecardView(explain: (rows: Rows) => Finding): ComponentType<ViewProps> {
  return function ScorecardLesson({ experiment, onFinding }): ReactNode {
    const [run] = experiment.results[0];
    if (!run.after) return <Empty>A policy is being trained, to be frozen and measured.</Empty>;
    const report = (rows: ScorecardRow[]): void => {
      onFinding(explain(Object.fromEntries(rows.map((row) => [row.estimator, row])) as Rows));
      scrollTo({ top: 0, behavior: 'smooth' });
    };
    return (
      <div className="card">
        <Text size="sm" fw={600} mb="sm">
          The policy is frozen. Measure one group's true credit if you like, then press “Rank the estimators”
          for the answer.
        </Text>
        <TrueCreditPanel run={run} onScorecard={report} />
      </div>
    );
  };
}

export const trueCredit: Lesson = {
  title: 'How wrong is my estimator?',
  summary:
    'Replay a turn many times to learn what it was really worth, and hold the estimators against that.',
  topic: 'True credit',
  steps: [
    {
      ...HALF_TRAINED,
      title: 'Turn by turn',
      setting:
        "A turn's true credit is Q − V: the reward to come if its action is kept, less the reward to come if it is drawn again. A simulator can measure both, by forking the rollout at that turn and playing on many times.",
      question: "On turns that clearly helped or harmed, how often does CoD's advantage have the right sign?",
      options: {
        nearly: 'Nearly always',
        often: 'More often than not, but far from always',
        chance: 'No more often than a coin',
      },
      View: scorecardView(({ cod, grpo }) => {
        const { value = 0.5, error = 0 } = cod.agreement ?? {};
        return {
          answer: value - 2 * error <= 0.5 ? 'chance' : value < 0.95 ? 'often' : 'nearly',
          text: [
            `CoD's sign agreed with the truth on a share of ${shown(cod.agreement)} of the clear turns, and GRPO's on ${shown(grpo.agreement)}. A coin would get half.`,
            'An advantage comes from one continuation, with all its luck, and every turn of an episode shares it. A good move in an episode that later goes wrong is blamed with the rest.',
          ],
        };
      }),
    },
    {
      ...HALF_TRAINED,
      title: 'On average',
      setting:
        'Training follows the mean gradient over many turns, in which luck cancels and bias does not. The bias says how far that mean points from where the reward really rises. Per-task credit ignores what a note does for later tasks.',
      question: 'Whose mean gradient is closer to the true one?',
      options: { cod: 'CoD', perTask: 'Per-task credit', same: 'There is no clear difference' },
      View: scorecardView(({ cod, grpo, 'per-task': perTask }) => {
        const gap = (perTask.bias?.value ?? 0) - (cod.bias?.value ?? 0);
        const noise = 2 * Math.hypot(cod.bias?.error ?? Infinity, perTask.bias?.error ?? Infinity);
        return {
          answer: Math.abs(gap) <= noise ? 'same' : gap > 0 ? 'cod' : 'perTask',
          text: [
            `The bias, which is 1 less the cosine to the true gradient, is ${shown(cod.bias)} for CoD, ${shown(perTask.bias)} for per-task credit and ${shown(grpo.bias)} for GRPO.`,
            'An estimator can be wrong on many turns and still right on average: that is noise, and a larger batch cures it. One that leaves out a consequence is biased, and no batch is large enough.',
          ],
        };
      }),
    },
  ],
};
