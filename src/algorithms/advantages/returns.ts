/**
 * Sums of rewards, and their centring on a group's mean. Both are done in float64 before the upload:
 * float32 would turn 100.1 − 100 into something other than 0.1, and lose the 1 of 10,000,001.
 */
import type { Tensor } from '@tensorflow/tfjs';
import { maximum, sum } from '../../core/math';
import { ROUNDING } from '../../core/rollout';
import { numberSetting } from '../../core/settings';
import type { Estimate, Turns } from './estimator';
import { spread, type Column, type TurnColumns, type TurnTable } from './table';

const ROLLOUT_AXIS = 1;

export const gamma = numberSetting({
  title: 'Discount γ',
  help: 'What a reward loses per turn of delay, for the estimators that discount.',
  max: 1,
  initial: 1,
});

/** One rollout's cells, episode after episode. */
export type Row = Pick<TurnColumns, 'mask' | 'isUpdate'> & { episodes: number };

/** From one rollout's rewards to its returns: one in all, one an episode, or one a cell. It must be a weighted sum. */
export type ReturnsOf = (rewards: Column, row: Row) => ArrayLike<number>;

export interface Returns {
  values: Column;
  /** The same sums over the rewards' sizes, which bound the rounding in `values`. */
  sizes: Column;
}

function byRollout({ shape, mask, isUpdate }: TurnTable, column: Column, returnsOf: ReturnsOf): Column {
  const [groups, rollouts, episodes, turns] = shape;
  const length = episodes * turns;
  let all: Column | undefined;
  for (let index = 0; index < groups * rollouts; index++) {
    const own = (values: Column): Column => values.subarray(index * length, (index + 1) * length);
    const returns = returnsOf(own(column), { mask: own(mask), isUpdate: own(isUpdate), episodes });
    (all ??= new Float64Array(groups * rollouts * returns.length)).set(returns, index * returns.length);
  }
  return all!;
}

export function returnsBy(turns: TurnTable, returnsOf: ReturnsOf): Returns {
  return {
    values: byRollout(turns, turns.reward, returnsOf),
    sizes: byRollout(turns, turns.size, returnsOf),
  };
}

/** R = Σ r */
export const totalReward: ReturnsOf = (rewards) => [sum(rewards)];

export function episodeTotals(values: Column, { episodes }: Row): number[] {
  const totals = new Array<number>(episodes).fill(0);
  const turns = values.length / episodes;
  for (let cell = 0; cell < values.length; cell++) totals[Math.floor(cell / turns)] += values[cell];
  return totals;
}

/**
 * R_t = Σ_{k≥t} γ^(k−t) r_k, where only the agent's own turns take time. A cell that is not its own,
 * such as one after a short episode's end, holds what the rollout has still to come.
 */
export function rewardToCome(rewards: Column, mask: Column, discount: number): Column {
  const returns = new Float64Array(rewards.length);
  let beforeNextTurn = 0;
  let fromNextTurn = 0;
  for (let cell = rewards.length - 1; cell >= 0; cell--) {
    beforeNextTurn += rewards[cell];
    returns[cell] = beforeNextTurn + (mask[cell] ? discount : 1) * fromNextTurn;
    if (mask[cell]) [beforeNextTurn, fromNextTurn] = [0, returns[cell]];
  }
  return returns;
}

export function discountedReturns(turns: TurnTable, discount: number): Returns {
  return returnsBy(turns, (rewards, { mask }) => rewardToCome(rewards, mask, discount));
}

/** 1 for the rollouts in which the agent has a scored turn. */
export function presentRollouts(turns: TurnTable): Column {
  return byRollout(turns, turns.mask, (mask) => [Number(mask.includes(1))]);
}

export function presentEpisodes(turns: TurnTable): Column {
  return byRollout(turns, turns.mask, (mask, row) => episodeTotals(mask, row).map(Math.sign));
}

export interface Centred extends Estimate {
  /** R − b, which is 0 for whatever is not present. */
  advantage: Column;
  terms: { return: Column; baseline: Column };
  present: Column;
}

/**
 * A = R − mean(R), over the group's present rollouts at the same place. A difference that is only
 * rounding is 0, as over a tiny spread it would pass for a signal. So a group of one gets 0 too.
 */
export function centred({ shape }: TurnTable, { values, sizes }: Returns, peers: Column): Centred {
  const [groups, rollouts] = shape;
  const places = values.length / (groups * rollouts);
  const present = spread(peers, values.length);
  const baseline = new Float64Array(values.length);
  const advantage = new Float64Array(values.length);
  for (let set = 0; set < groups * places; set++) {
    const first = Math.floor(set / places) * rollouts * places + (set % places);
    const end = first + rollouts * places;
    let [total, count, slack] = [0, 0, 0];
    for (let at = first; at < end; at += places) {
      total += present[at] * values[at];
      count += present[at];
      slack = Math.max(slack, present[at] * sizes[at] * ROUNDING);
    }
    const mean = total / Math.max(1, count);
    for (let at = first; at < end; at += places) {
      baseline[at] = Math.abs(values[at] - mean) <= slack ? values[at] : mean;
      advantage[at] = present[at] * (values[at] - baseline[at]);
    }
  }
  return { advantage, terms: { return: values, baseline }, present };
}

/** A = R − mean(R), with R a rollout's total reward. */
export function centredTotals(turns: TurnTable): Centred {
  return centred(turns, returnsBy(turns, totalReward), presentRollouts(turns));
}

/** Each value's deviation from the mean of its set, and the set's sample standard deviation + 1e-6. Set 0 is no set. */
export function standardisedWithin(
  sets: ArrayLike<number>,
  { values, sizes }: Returns,
): Record<'deviation' | 'baseline' | 'scale', Column> {
  const column = (length: number): Column => new Float64Array(length);
  const count = 1 + maximum(Array.from(sets), 0);
  const [members, total, slack, squares] = [count, count, count, count].map(column);
  values.forEach((value, at) => {
    members[sets[at]]++;
    total[sets[at]] += value;
    slack[sets[at]] = Math.max(slack[sets[at]], sizes[at] * ROUNDING);
  });
  const baseline = values.map((value, at) => {
    const mean = total[sets[at]] / members[sets[at]];
    return sets[at] === 0 || Math.abs(value - mean) <= slack[sets[at]] ? value : mean;
  });
  const deviation = values.map((value, at) => value - baseline[at]);
  deviation.forEach((value, at) => (squares[sets[at]] += value ** 2));
  const scale = values.map(
    (_, at) => Math.sqrt(squares[sets[at]] / Math.max(1, members[sets[at]] - 1)) + 1e-6,
  );
  return { deviation, baseline, scale };
}

/** For `standardisedWithin`: each place's group, or 0 where it is not `present`. */
export function groupSets({ shape: [groups] }: TurnTable, present: Column): Column {
  return present.map((is, at) => is * (1 + Math.floor((at * groups) / present.length)));
}

export function peerCount({ upload }: Turns, { present }: Centred): Tensor {
  return upload(present).sum(ROLLOUT_AXIS, true);
}

/** Σ(R − mean)² / (n − lostDegrees), and 0 for a group of one. */
export function peerVariance(turns: Turns, peers: Centred, lostDegrees: number): Tensor {
  const squares = turns.upload(peers.advantage).square().sum(ROLLOUT_AXIS, true);
  return squares.div(peerCount(turns, peers).sub(lostDegrees).maximum(1));
}

/** A = (R − b) / s */
export function scaled({ upload }: Turns, { advantage, terms }: Centred, scale: Tensor): Estimate {
  return { advantage: upload(advantage).div(scale), terms: { ...terms, scale } };
}
