/** TRL logs neither the total reward nor the group size. Both are worked out from its own advantages. */
import { bucketed, runsOf } from '../../../core/lists';
import { range, sum } from '../../../core/math';
import { turnsOf } from '../../../core/rollout';
import { sampleVariance } from '../../../core/statistics';
import { exchange, stepInName, type Columns, type Format, type Notes, type Piece } from '../format';
import { GROUPS, ROLLOUTS } from '../names';
import { has, need, NO_REWARD, toAdvantage, toNumber, weightedScore } from '../values';
import {
  explains,
  fitWeights,
  standardised,
  varies,
  weightsText,
  type Evidence,
  type Weights,
} from '../weights';
import { hasUniquePrompts, splitOffEvaluation, UNIQUE_PROMPTS } from './trlTables';

const NEVER_REWARDS = /^(_?step|advantage|index|mean_logprob|Unnamed: \d+)$/;
const GOLD =
  /^(solution|answer|target|label|gold\w*|ground_truth|\w+_parsed|id|\w+_id|idx|level|difficulty)$/i;
const COUNTS = /(^|_)(tokens|len|length|count|turns|calls|seconds|ms|time)$|^(n|num)_/i;
/** Subsets of this many columns are tried; past it, only all of them and each alone. */
const MAX_COMBINED = 8;
const MOST_EVIDENCE = 2000;

const loggedOf = ({ rollout }: Piece): number | undefined =>
  turnsOf(rollout).find(({ masked }) => !masked)?.loggedAdvantage;

/** Runs of one prompt, cut into equal groups where the advantages show that neighbouring groups share a prompt. */
function groupsIn(batch: Piece[], { remark }: Notes): Piece[][] {
  const runs = runsOf(batch, ({ opening }) => opening);
  const byPrompt = bucketed(batch, ({ opening }) => opening);
  if (byPrompt.length < runs.length && 2 * runs.length > batch.length) {
    remark(
      'The rows of one prompt do not lie together, so they were grouped by their prompt. Pick a field under Fields if that is wrong (--group).',
    );
    return byPrompt;
  }
  const cuts = range(Math.min(runs[0].length, 256) + 1)
    .filter((size) => size > 1 && runs.every((run) => run.length % size === 0))
    .map((size) => range(batch.length / size).map((index) => batch.slice(index * size, (index + 1) * size)))
    .reverse();
  // An unscored rollout is logged with 0, and is no part of the spread.
  const advantagesOf = (group: Piece[]): number[] => group.map((piece) => loggedOf(piece) || 0);
  const isCentred = (group: Piece[]): boolean => Math.abs(sum(advantagesOf(group))) < 0.01 * group.length;
  const isScaled = (group: Piece[]): boolean =>
    [advantagesOf(group), advantagesOf(group).filter(Boolean)]
      .map(sampleVariance)
      .some((variance) => variance === 0 || Math.abs(variance - 1) < 0.03);
  const centred = cuts.filter((groups) => groups.every(isCentred));
  return centred.find((groups) => groups.every(isScaled)) ?? centred[0] ?? runs;
}

/** A column that never differs within a group leaves no trace in the advantages, so its name and size must tell. */
function rewardColumns(pieces: Piece[], evidence: Evidence[], { remark }: Notes): string[] {
  const columns = new Map<string, unknown[]>();
  for (const { rollout } of pieces.slice(0, 8 * MOST_EVIDENCE))
    for (const [name, value] of Object.entries(rollout.fields!))
      (columns.get(name) ?? columns.set(name, []).get(name)!).push(value);
  const numeric = [...columns].filter(
    ([name, values]) =>
      !NEVER_REWARDS.test(name) &&
      2 * values.filter((value) => typeof value !== 'string').length > values.length,
  );
  const isReward = ([name, values]: [string, unknown[]]): boolean =>
    !GOLD.test(name) &&
    ((varies(evidence, name) && !COUNTS.test(name)) ||
      /reward|score/i.test(name) ||
      values.every((value) => Math.abs(Number(value)) <= 1));
  const others = numeric.filter((column) => !isReward(column)).map(([name]) => `"${name}"`);
  if (others.length > 0)
    remark(
      `These columns hold numbers, but were not taken for rewards: ${others.join(', ')}. Pick them under Fields if they are (--reward).`,
    );
  return numeric.filter(isReward).map(([name]) => name);
}

function weightsOf(names: string[], evidence: Evidence[], notes: Notes): Weights {
  const plain = (subset: string[]): Weights => Object.fromEntries(subset.map((name) => [name, 1]));
  const subsets =
    names.length > MAX_COMBINED
      ? names.map((name) => [name])
      : range(2 ** names.length - 1).map((left) => names.filter((_, bit) => !(left & (1 << bit))));
  const sums = [
    ...(names.includes('reward') ? [['reward']] : []),
    names,
    ...subsets.toSorted((a, b) => b.length - a.length),
  ];
  const [first, change] = [
    sums[0].join(' + '),
    'Pick the reward columns and their weights under Fields (--reward name=weight)',
  ];
  const offered = (subsets: string[][]): Columns[] =>
    subsets.slice(0, 3).map((one) => ({ reward: plain(one) }));
  if (names.length === 0) notes.remark('No column holds rewards, so every rollout is unscored.');
  for (const anyScale of [false, true]) {
    const [subset, ...others] = sums.filter((one) => explains(evidence, plain(one), anyScale));
    if (
      subset === sums[0] &&
      others.some((one) => subset.some((name) => !one.includes(name) && varies(evidence, name)))
    )
      notes.remark(
        `The reward is taken to be ${first}, but other weights reproduce the logged advantages too. ${change} if you know them.`,
        offered(others),
      );
    if (subset && subset !== sums[0])
      notes.remark(
        `The reward is taken to be ${subset.join(' + ')}: that reproduces the logged advantages, and ${first} does not.`,
        offered(sums.slice(0, 1)),
      );
    if (subset) return plain(subset);
  }
  const apart = evidence.map(standardised);
  if (explains(apart, plain(names), true)) return plain(names);
  const fitted = fitWeights(evidence, names) ?? fitWeights(apart, names);
  notes.remark(
    `The reward ${first} does not reproduce the logged advantages. ` +
      (fitted
        ? `${weightsText(fitted)} does, and was used. Advantages cannot tell a factor common to all weights. ${change} if you know them.`
        : `${change}.`),
  );
  return fitted ? { ...plain(names.filter((name) => !varies(evidence, name))), ...fitted } : plain(sums[0]);
}

/** One batch may serve several steps, and is then logged at each. */
function distinctBatches(pieces: Piece[], { remark }: Notes): Piece[][] {
  const batches = bucketed(pieces, ({ scope, step }) => `${scope}\n${step}`);
  const distinct = bucketed(batches, (batch) =>
    batch.map((piece) => `${piece.opening} ${piece.replies} ${loggedOf(piece)}`).join(),
  );
  if (distinct.length < batches.length)
    remark('A batch that was logged again at a later step is shown once, at its first step.');
  return distinct.map(([first]) => first);
}

export const trl: Format = {
  name: 'trl',
  hasWholeGroups: true,
  matches: (row, tabular) =>
    has(row, 'prompt', 'completion', 'advantage') &&
    (tabular || has(row, 'step')) &&
    // A table with its own ids and total needs nothing worked out.
    !(
      (has(row, 'reward') || has(row, 'score') || !tabular) &&
      [...GROUPS, ...ROLLOUTS].some((name) => has(row, name))
    ),
  open(source) {
    const step = stepInName(source.path);
    return (row) => ({
      step: toNumber(row.step) ?? step,
      messages: exchange(need(row, 'prompt'), need(row, 'completion'), source),
      score: NO_REWARD,
      advantage: toAdvantage(row.advantage),
      // The columns of a W&B table come through JSON, where a number may be text too.
      fields: Object.fromEntries(
        Object.entries(row).flatMap(([name, value]) =>
          typeof value === 'string' &&
          !['prompt', 'completion'].includes(name) &&
          toNumber(value) !== undefined
            ? [[name, toNumber(value)!]]
            : [],
        ),
      ),
    });
  },

  settle(all, notes) {
    const { reward, group } = notes.columns;
    const logged = distinctBatches(all, notes);
    const isThinned = !group && hasUniquePrompts(logged, loggedOf);
    if (isThinned) notes.remark(UNIQUE_PROMPTS);
    const batches = group ? logged : splitOffEvaluation(logged, notes);
    const pieces = batches.flat();
    const byFile = bucketed(batches, ([{ scope }]) => scope).map((own) =>
      own.flatMap((batch) => (group ? bucketed(batch, (piece) => piece.group) : groupsIn(batch, notes))),
    );
    for (const groups of group ? [] : byFile)
      groups.forEach((own, index) => own.forEach((piece) => (piece.group = `${index + 1}`)));
    if (reward) return pieces;

    const groups = isThinned ? [] : byFile.flat().filter(([{ isEval }]) => !isEval);
    const every = Math.ceil(groups.length / MOST_EVIDENCE);
    const evidence = groups
      .filter((_, index) => index % every === 0)
      .map((own) => own.map((piece) => ({ values: piece.rollout.fields!, advantage: loggedOf(piece)! })));
    const names = rewardColumns(pieces, evidence, notes);
    const scored = evidence.map((own) =>
      own.filter(
        ({ values, advantage }) => Number.isFinite(advantage) && names.some((name) => name in values),
      ),
    );
    const weights = weightsOf(names, scored, notes);
    if (isThinned && names.length > 1)
      notes.remark(
        `The reward is taken to be ${Object.keys(weights).join(' + ')}, which lone rows cannot confirm.`,
      );
    notes.chose({ reward: weights });
    for (const piece of pieces)
      piece.score = weightedScore(
        Object.entries(weights).map(([name, weight]) => [name, piece.rollout.fields![name], weight]),
      );
    return pieces;
  },
};
