/** The numbers that a lesson file can name. docs/lessons.md lists them, and a test holds it to this table. */
import { mean, ratio, sum } from '../../../../core/math';
import type { Run } from '../../../../training/run';
import {
  CUT_ROLLOUTS,
  FLAT_GROUPS,
  GRADIENT_NORM,
  MEAN_ADVANTAGE,
  overTraining,
  REWARD,
  taskMeasure,
  TOKENS,
  TURNS,
  type Measure,
  type MetricOf,
} from '../../../../experiments/measures';
import * as kept from './kept';

export interface Quantity {
  title: string;
  /** Of one finished run. */
  score(run: Run): number | undefined;
  digits: number;
  /** It is written as a percentage. */
  isShare?: boolean;
  /** Absent if it has no curve over training. */
  measure?: Measure;
}

function charted(title: string, measure: Measure, more: Partial<Quantity> = {}): Quantity {
  return { title, score: measure.score, digits: Math.min(2, measure.digits), measure, ...more };
}

const SHARE = { isShare: true, digits: 0 };
const FINE = { digits: 3 };

function successAt(index: number, task: string): Quantity {
  const read = ({ successByPosition }: { successByPosition?: number[] }): number | undefined =>
    successByPosition?.at(index);
  const title = `Success on the ${task} task`;
  return charted(`${title} of evaluation sequences`, {
    ...REWARD,
    title,
    curve: read,
    score: ({ after }) => after && read(after),
  });
}

const lossOf: MetricOf = (metrics) => metrics.optimisation?.loss;
const LAST_TASK = successAt(-1, 'last');

function endingTurn({ history }: Run, succeeded: boolean): number | undefined {
  const counts = history
    .flatMap(({ stops }) => Object.entries(stops))
    .flatMap(([stop, byTurn]) => ((stop === 'success') === succeeded ? [byTurn] : []));
  const episodes = sum(counts.flat());
  const turns = sum(counts.flatMap((byTurn) => byTurn.map((count, turn) => count * (turn + 1))));
  return episodes > 0 ? turns / episodes : undefined;
}

function plain(title: string, score: Quantity['score'], more: Partial<Quantity> = {}): Quantity {
  return { title, score, digits: 2, ...more };
}

export const QUANTITIES: ReadonlyMap<string, Quantity> = new Map(
  Object.entries({
    reward: charted('Reward after training', REWARD),
    'reward-before': plain('Reward before training', ({ before }) => before?.reward),
    'training-reward': charted('Mean reward over training', overTraining('Reward', REWARD.curve)),
    'first-task': successAt(0, 'first'),
    'last-task': LAST_TASK,
    'last-task-before': plain('Success on the last task before training', ({ before }) =>
      before?.successByPosition?.at(-1),
    ),
    'training-last-task': charted(
      'Mean success on the last task over training',
      overTraining(LAST_TASK.measure!.title, LAST_TASK.measure!.curve),
    ),
    recall: charted('Recall on unseen questions', taskMeasure('recall')),
    'head-recall': charted('Recall of the well-known answers', taskMeasure('headRecall')),
    'tail-recall': charted('Recall of the obscure answers', taskMeasure('tailRecall')),
    f1: charted('F1 on unseen questions', taskMeasure('f1')),
    'f1-before': plain('F1 before training', ({ before }) => before?.f1),
    'tail-recall-before': plain(
      'Recall of the obscure answers before training',
      ({ before }) => before?.metrics.tailRecall,
    ),
    turns: charted('Turns per evaluation task', TURNS, { digits: 1 }),
    'success-turns': plain('Turns of a success in training', (run) => endingTurn(run, true), { digits: 1 }),
    'failure-turns': plain('Turns of a failure in training', (run) => endingTurn(run, false), { digits: 1 }),
    tokens: charted('Tokens spent', TOKENS),
    decisions: charted('Tokens spent', TOKENS),
    'updates-made': plain('Updates made', ({ history }) => history.at(-1)?.update ?? 0, { digits: 0 }),
    'flat-groups': charted('Share of flat groups', FLAT_GROUPS, SHARE),
    'cut-rollouts': charted('Share of rollouts cut', CUT_ROLLOUTS, SHARE),
    'mean-advantage': charted(
      'Mean advantage per token',
      { ...MEAN_ADVANTAGE, range: [0, 0] },
      { digits: 4 },
    ),
    reweighted: plain(
      'Share of batches that were reweighted',
      ({ history }) => ratio(history.filter(({ temperature }) => temperature).length, history.length),
      SHARE,
    ),
    'gradient-norm': charted('Mean gradient norm', GRADIENT_NORM, FINE),
    loss: charted(
      'Mean size of the loss',
      {
        ...overTraining('Loss', lossOf, 'amount'),
        score: ({ history }) => mean(history.map((metrics) => Math.abs(lossOf(metrics) ?? 0))),
        range: [-0.01, 0.01],
      },
      { digits: 6 },
    ),
    'rewarded-turns': plain('Share of turns that were rewarded', kept.rewardedTurns, SHARE),
    'first-return': plain("Return of a winner's unrewarded first turn", kept.firstReturn),
    'best-advantage': plain("Advantage of a group's best rollouts", (run) =>
      kept.advantageOfThe('best', run),
    ),
    'worst-advantage': plain("Advantage of a group's worst rollouts", (run) =>
      kept.advantageOfThe('worst', run),
    ),
    'credit-spread': plain('Largest gap in credit within one rollout', kept.creditSpread, FINE),
    'note-advantage': plain("Size of a note's advantage", kept.noteAdvantage),
    'blame-after-loss': plain(
      'Share of the blame that falls after the fatal move',
      kept.blameAfterLoss,
      SHARE,
    ),
    'written-tokens': plain('Share of the context that the model wrote', kept.writtenShare, SHARE),
    'turn-tokens': plain('Tokens written per turn', kept.tokensPerTurn, { digits: 1 }),
    'sure-movement': plain(
      'Change in probability of a sure token',
      (run) => kept.tokenMovement(true, run),
      FINE,
    ),
    'unsure-movement': plain(
      'Change in probability of an unsure token',
      (run) => kept.tokenMovement(false, run),
      FINE,
    ),
  }),
);
