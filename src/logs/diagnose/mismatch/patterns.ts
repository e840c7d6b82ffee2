/** Where no known method or fault gives the logged advantages: what can be seen in them, with no guess at why. */
import { whole } from '../../../core/format';
import { bestFirst, bucketed } from '../../../core/lists';
import { maximum, mean, ratio, sum } from '../../../core/math';
import { centred, dot } from '../../read/weights';
import { correlation } from '../chance';
import { figure, outOf, type Finding } from '../finding';
import { addressOf } from './faults';
import { gapOf, inGroups, NEARLY, variesByTurn, type Predicted, type Row } from './rows';

export interface Mismatch {
  /** Those with a logged advantage, in the steps that are not explained. */
  rows: Row[];
  /** Those that the closest known method does not reproduce, what it gives each row, and its name. */
  misfits: Row[];
  expected: Map<Row, Predicted>;
  closest: string;
  /** How many rollouts have a logged advantage, in all steps. */
  having: number;
}

export type Pattern = Pick<Finding, 'severity' | 'title' | 'detail' | 'action' | 'cause' | 'report'> & {
  rows?: Row[];
};

const knownOf = ({ logged }: Row): number[] => logged.filter((one) => one !== undefined);
const meanOf = (row: Row): number => mean(knownOf(row));
const sizeOf = (row: Row): number => maximum(knownOf(row).map(Math.abs));
const isAll = (row: Row, value: number): boolean => gapOf({ ...row, slack: 0 }, value) < Infinity;
const isMost = (some: Row[], all: Row[]): boolean => some.length >= 0.9 * all.length;
const countOf = (some: Row[], { having }: Mismatch): string => outOf(some.length, having, 'rollout');
const restOf = ({ having, misfits, closest }: Mismatch): string =>
  having >= 1.5 * misfits.length
    ? ` The other ${whole(having - misfits.length)} are as ${closest} gives them.`
    : '';

/** `floor` is the least that counts, which is more where the advantages are otherwise in order. */
function absurd(mismatch: Mismatch, floor: number): Pattern | undefined {
  const { rows, misfits } = mismatch;
  const steps = bucketed(rows, ({ facts }) => facts.step);
  const reach = Math.max(
    floor,
    // No value lies √n standard deviations from the mean of n.
    Math.sqrt(maximum(steps.map((own) => sum(own.map(({ turns }) => turns))))),
    4 * maximum(rows.map(({ reward }) => Math.abs(reward))),
  );
  const found = bestFirst(
    misfits.filter((row) => sizeOf(row) > reach),
    sizeOf,
  );
  if (found.length === 0) return undefined;
  const largest = bestFirst(knownOf(found[0]), Math.abs)[0];
  const detail = `The largest is ${figure(largest)}, for a reward of ${figure(found[0].reward)}. No baseline or spread of these rewards gives that much, and such advantages swamp the rest of their batch.`;
  const hasEqualPeers = ({ facts, at }: Row): boolean =>
    facts.rollouts.length > 2 &&
    new Set(facts.rollouts.flatMap(({ reward }, own) => (own === at ? [] : (reward ?? [])))).size === 1;
  const isDividedByNothing = (row: Row): boolean =>
    sizeOf(row) >= 100 && !row.facts.flat && hasEqualPeers(row);
  const report = 'NVIDIA-NeMo/RL#4161';
  const shared = { severity: 'problem', rows: found } as const;
  return found.slice(0, 100).every(isDividedByNothing)
    ? {
        ...shared,
        cause: 'exploded',
        title: `Absurd advantages, where the spread is 0: ${countOf(found, mismatch)}`,
        detail: `${detail} Each of them has peers that all earn the same, so a spread that leaves the rollout itself out is only ε or rounding error. It was reported as ${report}.`,
        action: 'Have the trainer take the spread over the whole group, or not divide by one near 0.',
        report: addressOf(report),
      }
    : {
        ...shared,
        cause: 'absurd',
        title: `Absurd advantages: ${countOf(found, mismatch)}`,
        detail,
        action: 'Trace the largest advantage through the trainer, starting with what it was divided by.',
      };
}

function oneTurnOnly({ rows }: Mismatch): Pattern | undefined {
  const long = rows.filter(
    (row) => row.logged.length > 1 && knownOf(row).length === row.logged.length && !isAll(row, 0),
  );
  for (const [end, others, at] of [
    ['last', 'Earlier', -1],
    ['first', 'Later', 0],
  ] as const) {
    const found = long.filter(({ logged }) => logged.toSpliced(at, 1).every((one) => Math.abs(one!) < 1e-9));
    if (found.length < 2 || !isMost(found, long)) continue;
    return {
      severity: 'problem',
      cause: `${end}-turn-only`,
      title: `Only the ${end} turn has an advantage: ${outOf(found.length, long.length, 'rollout')}`,
      detail: `${others} turns have advantage 0, so ${whole(sum(found.map(({ turns }) => turns - 1)))} turns of these rollouts are not trained on. Rollouts of one turn, or with no advantage at all, are not counted.`,
      action: "Check that the trainer spreads a rollout's advantage over all its turns.",
      rows: found,
    };
  }
  return undefined;
}

function rawRewards(mismatch: Mismatch): Pattern | undefined {
  const { rows, misfits } = mismatch;
  const isRaw = (row: Row): boolean => isAll(row, row.reward);
  const losers = inGroups(rows).flatMap((group) => {
    const best = maximum(group.map(({ reward }) => reward));
    return group.filter(({ reward }) => reward < best);
  });
  const onLosers = losers.filter((row) => row.reward !== 0).length >= 2 && losers.every(isRaw);
  const found = onLosers ? losers : misfits.filter(isRaw);
  if (!onLosers && !(isMost(found, misfits) && found.some(({ reward }) => reward !== 0))) return undefined;
  const pushed = found.filter(({ reward }) => reward > 0).length;
  return {
    severity: 'problem',
    cause: 'raw-rewards',
    title: `${onLosers ? 'Losers keep' : 'Some rollouts have'} their raw reward as their advantage: ${countOf(found, mismatch)}`,
    detail: onLosers
      ? `In every group, each rollout but the best has an advantage equal to its own reward, with no baseline taken off. ${whole(pushed)} of them are pushed up although they lost.`
      : `No baseline was taken off them.${restOf(mismatch)}`,
    action: `Check that the trainer overwrites the reward of ${onLosers ? 'the rollouts that lose' : 'every rollout'} when it computes advantages.`,
    rows: bestFirst(found, ({ reward }) => Math.abs(reward)),
  };
}

function zeroed(mismatch: Mismatch): Pattern | undefined {
  const { misfits } = mismatch;
  if (!misfits.every((row) => isAll(row, 0))) return undefined;
  const areCut = misfits.every(({ isCut }) => isCut);
  return {
    severity: areCut ? 'note' : mismatch.rows.every((row) => isAll(row, 0)) ? 'problem' : 'warning',
    cause: 'zeroed',
    title: `Logged advantages are 0 where rewards differ: ${countOf(misfits, mismatch)}`,
    detail: `They teach nothing, although their rewards differ from their peers'.${areCut ? ' All of them were cut short, and trainers offer to mask such replies.' : ''}${restOf(mismatch)}`,
    action: areCut ? undefined : 'Check whether the trainer masks or filters these rollouts on purpose.',
  };
}

function clipped(mismatch: Mismatch): Pattern | undefined {
  const { rows, misfits, expected } = mismatch;
  const bound = maximum(rows.map(sizeOf));
  const isClipped = (row: Row): boolean => {
    const value = mean([expected.get(row)!].flat());
    return Math.abs(value) > bound && isAll(row, Math.sign(value) * bound);
  };
  if (!misfits.every(isClipped) || rows.filter((row) => !isAll(row, 0)).length === misfits.length)
    return undefined;
  return {
    severity: 'note',
    cause: 'clipped',
    title: `Logged advantages stop at ±${figure(bound)}: ${countOf(misfits, mismatch)}`,
    detail: `They would be larger, and have the right sign.${restOf(mismatch)}`,
  };
}

function reordered(mismatch: Mismatch): Pattern | undefined {
  const { misfits, expected, closest } = mismatch;
  const rising = (values: number[]): number[] => values.sort((a, b) => a - b);
  const isReordered = (step: Row[]): boolean => {
    const due = rising(step.map((row) => mean([expected.get(row)!].flat())));
    return (
      step.length > 1 && rising(step.map(meanOf)).every((value, at) => Math.abs(value - due[at]) < 2 * NEARLY)
    );
  };
  if (!bucketed(misfits, ({ facts }) => facts.step).every(isReordered)) return undefined;
  return {
    severity: 'problem',
    cause: 'reordered',
    title: `Logged advantages belong to other rows: ${countOf(misfits, mismatch)}`,
    detail: `Each step holds the values that ${closest} gives, on other rollouts than earned them.`,
    action: 'Check that advantages and rollouts are kept in the same order, in training and in the log.',
  };
}

/** How the advantages go with the rewards within groups. This one always has something to say. */
function relation(mismatch: Mismatch): Pattern {
  const { rows, misfits } = mismatch;
  const groups = inGroups(rows).map((own) => {
    const [rewards, advantages, lengths] = [
      own.map(({ reward }) => reward),
      own.map(meanOf),
      own.map(({ tokens }) => tokens),
    ].map(centred);
    const isFlat = own[0].facts.flat || own.length === 1;
    const slope = isFlat ? 0 : ratio(dot(advantages, rewards), dot(rewards, rewards));
    const residues = advantages.map((value, at) => value - slope * rewards[at]);
    return {
      isFlat,
      slope,
      residues,
      lengths,
      offset: mean(own.map(meanOf)),
      likeness: correlation(rewards, advantages),
    };
  });
  const varied = groups.filter(({ isFlat }) => !isFlat);
  const likeness = mean(varied.map((group) => group.likeness));
  const residues = groups.flatMap((group) => group.residues);
  const offCentre = groups.filter(({ offset }) => Math.abs(offset) > NEARLY);
  const isStraight =
    residues.every((one) => Math.abs(one) <= NEARLY) && varied.every(({ slope }) => slope > 0);
  const counted = countOf(misfits, mismatch);
  const follows =
    varied.length > 0
      ? `Within groups they correlate with the reward at ${figure(likeness)}, on average.`
      : 'The rewards of their groups do not differ.';
  const unknown = { cause: 'unknown', title: `Logged advantages differ: ${counted}` };
  const compare = "Work one of these groups through the trainer's own code, and compare.";

  if (likeness < -0.9)
    return {
      severity: 'problem',
      cause: 'reversed',
      title: `Logged advantages run against the reward: ${counted}`,
      detail: `The better a rollout, the lower its advantage. ${follows}`,
      action: 'Check the sign of the reward and of the advantage in the trainer.',
    };
  if (2 * misfits.filter(variesByTurn).length > misfits.filter(({ turns }) => turns > 1).length)
    return {
      ...unknown,
      ...(likeness >= 0.5 ? { severity: 'note' } : { severity: 'warning', action: compare }),
      detail: `They differ from turn to turn within a rollout, by something that the log does not hold. ${follows}`,
    };
  if (isStraight && offCentre.length === 0 && varied.length > 0)
    return {
      ...unknown,
      severity: 'note',
      detail: `In every group they are the reward less the group's mean, times a factor of ${[...new Set([0, -1].map((end) => figure(bestFirst(varied, ({ slope }) => -slope).at(end)!.slope)))].join(' to ')}. Only the scale is unexplained.`,
    };
  if (isStraight && offCentre.length > 0)
    return {
      ...unknown,
      severity: 'warning',
      detail: `${varied.length > 0 ? 'In every group they rise in a straight line with the reward, but' : 'The rewards of their groups do not differ, but'} in ${outOf(offCentre.length, groups.length, 'group')} their mean is not 0 (as far off as ${figure(bestFirst(offCentre, ({ offset }) => Math.abs(offset))[0].offset)}). So the baseline is not the mean of the rollouts that were logged.`,
      action: 'Check what baseline the trainer uses, and whether the log holds every rollout of each group.',
    };
  if (offCentre.length === 0 && likeness >= 0.8) {
    const withLength = correlation(
      residues,
      groups.flatMap((group) => group.lengths),
    );
    const isLikeKl = withLength < -Math.max(0.3, 3 / Math.sqrt(residues.length));
    return {
      ...unknown,
      severity: 'note',
      detail: `They add up to 0 in every group. ${follows} What is left is as if the reward had a small part that was not logged.${isLikeKl ? ` It falls with length (at ${figure(withLength)}), as a KL penalty or a length penalty in the reward would.` : ''}`,
    };
  }
  return {
    ...unknown,
    severity: 'warning',
    detail: `${follows} They add up to 0 in ${outOf(groups.length - offCentre.length, groups.length, 'group')}, and the largest is ${figure(maximum(misfits.map(sizeOf)))} in size.${restOf(mismatch)}`,
    action: compare,
  };
}

export function patternOf(mismatch: Mismatch): Pattern {
  const general = relation(mismatch);
  // Near misses fall into any of the exact patterns by chance.
  const isSlight = (row: Row): boolean =>
    knownOf(row).every((one) => Math.abs(one - mean([mismatch.expected.get(row)!].flat())) < 5 * NEARLY);
  if (mismatch.misfits.every(isSlight) && general.severity === 'note') return general;
  const outsized = absurd(mismatch, general.severity === 'note' ? 20 : 5);
  if (outsized) return outsized;
  for (const find of [oneTurnOnly, rawRewards, zeroed, clipped]) {
    const pattern = find(mismatch);
    if (pattern) return pattern;
  }
  return (general.cause !== 'reversed' && reordered(mismatch)) || general;
}
