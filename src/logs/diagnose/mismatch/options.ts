/** What trainers' documented options give, each as a function of one step's rows. None of these is a fault. */
import { bucketed } from '../../../core/lists';
import { maximum, minimum } from '../../../core/math';
import { sampleVariance } from '../../../core/statistics';
import { fitWeights, standardised, weightsText, type Evidence, type Weights } from '../../read/weights';
import type { Finding } from '../finding';
import { against, byGroup, scaledBy, SCALINGS, whitened, type Scaling } from './baselines';
import { inGroups, type Row } from './rows';

export interface Option {
  /** Follows "The trainer used". */
  name: string;
  /** How a trainer is told to. */
  setting?: string;
  /** The lab's own settings that give the same. */
  credit?: Finding['credit'];
  advantages(rows: Row[]): number[];
}

const TRL_EPSILON = 1e-4;
const peersIn = (rows: Row[]): Row[] => rows.filter(({ isPeer }) => isPeer);
const spreadOf = (values: number[]): number => Math.sqrt(sampleVariance(values));

const leaveOneOut: Scaling = scaledBy(({ length }) => (length > 1 ? (length - 1) / length : 1));

/** Over the batch's rollouts, each counted once. */
function normalised(rows: Row[], values: number[]): number[] {
  const own = values.filter((_, at) => rows[at].isPeer);
  return values.map(scaledBy((all) => spreadOf(all) + TRL_EPSILON)(own));
}

const [VERL, TRL, ART, UNSCALED] = SCALINGS;
const within =
  (scaling: Scaling): Option['advantages'] =>
  (rows) =>
    against(rows, scaling, byGroup);

const RLOO: Option = { name: 'RLOO', credit: { estimator: 'rloo' }, advantages: within(leaveOneOut) };
const RLOO_NORMALISED: Option = {
  name: 'RLOO, normalised over the batch',
  setting: "TRL's RLOO with normalize_advantages=True",
  advantages: (rows) => normalised(rows, RLOO.advantages(rows)),
};

const grpo = (normalisation: string, whose: string, scaling: Scaling): Option => ({
  name: `GRPO with ${whose} scaling`,
  credit: { estimator: 'grpo', normalisation },
  advantages: within(scaling),
});

export const OPTIONS: Option[] = [
  grpo('verl', "verl's", VERL),
  grpo('trl', "TRL's", TRL),
  grpo('art', "ART's", ART),
  {
    name: 'Dr. GRPO',
    setting: `a baseline with no scaling (TRL's scale_rewards="none", verl's norm_adv_by_std_in_grpo=False)`,
    credit: { estimator: 'dr-grpo' },
    advantages: within(UNSCALED),
  },
  RLOO,
  {
    name: "GRPO, scaled by the batch's spread",
    setting: `TRL's scale_rewards="batch"`,
    advantages(rows) {
      const spread = spreadOf(peersIn(rows).map(({ reward }) => reward));
      return within(scaledBy(() => spread + TRL_EPSILON))(rows);
    },
  },
  RLOO_NORMALISED,
];

/** verl whitens over tokens, so this fits only where the log counts them. */
export const CENTRED_AND_WHITENED: Option = {
  name: 'REINFORCE++ with a baseline',
  credit: { estimator: 'reinforce++-baseline' },
  advantages: (rows) =>
    whitened(
      within(UNSCALED)(rows),
      rows.map(({ isPeer, tokens }) => (isPeer ? tokens : 0)),
      1,
    ),
};

/** For fitting weights: each group's peers, with these values and the advantage of their first turn. */
export function evidenceOf(rows: Row[], valuesOf: (row: Row) => Evidence[number]['values']): Evidence[] {
  return inGroups(rows.filter(({ logged }) => logged[0] !== undefined)).map((group) =>
    group.map((row) => ({ values: valuesOf(row), advantage: row.logged[0]! })),
  );
}

/** Each part is standardised within its group, which hides its weight, so weights other than 1 are fitted. */
export function normalisedThenSummed(seen: Row[]): Option[] {
  const names = [...new Set(seen.flatMap(({ parts }) => Object.keys(parts)))];
  // The scale is the batch's, so a whole step counts as one group.
  const steps = bucketed(seen, ({ facts }) => facts.step).map((rows) =>
    evidenceOf(rows, ({ parts }) => parts).flatMap(standardised),
  );
  const fitted = fitWeights(steps, names);
  return [undefined, ...(fitted ? [fitted] : [])].map((weights: Weights | undefined) => ({
    name: names.length > 1 ? 'GDPO, whitened by rollout' : 'GRPO, normalised again by rollout',
    setting: `TRL's multi_objective_aggregation="normalize_then_sum"${weights ? `, with ${weightsText(weights)}` : ''}`,
    advantages(rows) {
      const totals = rows.map(() => 0);
      for (const name of names) {
        const own = rows.map((row) => ({
          ...row,
          reward: row.parts[name],
          isPeer: row.isPeer && name in row.parts,
        }));
        const weight = weights ? (weights[name] ?? 0) : 1;
        within(TRL)(own).forEach((value, at) => (totals[at] += own[at].isPeer ? weight * value : 0));
      }
      return normalised(rows, totals);
    },
  }));
}

const BOUNDS = [0, 0.1, 0.2, 0.5, 0.8, 1, 1.5, 2, 3, 5, 10];

/** TRL logs each reward before it is clipped. With few distinct rewards, any scale would pass for a clip. */
export function clippedRloo(seen: Row[]): Option[] {
  const rewards = peersIn(seen).map(({ reward }) => reward);
  if (new Set(rewards).size < 5) return [];
  const [lowest, highest] = [minimum(rewards), maximum(rewards)];
  const inside = [...new Set(BOUNDS.flatMap((bound) => [bound, -bound]))].filter(
    (bound) => bound > lowest && bound < highest,
  );
  const ranges = [-Infinity, ...inside].flatMap((low) =>
    [...inside, Infinity].filter((high) => high > low).map((high) => [low, high]),
  );
  return ranges.flatMap(([low, high]) =>
    [RLOO, RLOO_NORMALISED].map(({ name, advantages }) => ({
      name: `${name}, on rewards of ${[low > lowest && `at least ${low}`, high < highest && `at most ${high}`].filter(Boolean).join(' and ')}`,
      setting: "TRL's RLOO with reward_clip_range",
      advantages: (rows: Row[]) =>
        advantages(rows.map((row) => ({ ...row, reward: Math.min(high, Math.max(low, row.reward)) }))),
    })),
  );
}
