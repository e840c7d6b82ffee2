/** TRL logs neither the total reward nor the group size. Both are worked out from its own advantages. */
import { InputError } from '../../../core/errors';
import { mean, range, sum } from '../../../core/math';
import { sampleVariance } from '../../../core/statistics';
import { exchange, stepInName, type Format, type Source } from '../format';
import { has, isBlank, need, toName, toNumber, toText, weightedScore, type Row, type Score } from '../values';

type Weights = Record<string, number>;

const NOT_REWARDS = /^(_?step|prompt|completion|advantage|index|Unnamed: \d+)$/;
/** Subsets of this many columns are tried; past it, only all of them and each alone. */
const MAX_COMBINED = 8;
const TOLERANCE = 2e-3;

function scoreOf(row: Row, weights: Weights): Score {
  return weightedScore(Object.entries(weights).map(([name, weight]) => [row[name], weight]));
}

/** The possible sums of the numeric columns, fullest first. */
function candidateRewards(rows: Row[]): Weights[] {
  const names = Object.keys(rows[0]).filter((name) => {
    const values = rows.map((row) => row[name]).filter((value) => !isBlank(value));
    return (
      !NOT_REWARDS.test(name) &&
      2 * values.filter((value) => toNumber(value) !== undefined).length > values.length
    );
  });
  const subsets =
    names.length > MAX_COMBINED
      ? names.map((name) => [name])
      : range(2 ** names.length - 1).map((left) => names.filter((_, bit) => !(left & (1 << bit))));
  return [names, ...subsets.toSorted((a, b) => b.length - a.length)].map((subset) =>
    Object.fromEntries(subset.map((name) => [name, 1])),
  );
}

function runsOf(rows: Row[], keyOf: (row: Row) => string): Row[][] {
  const runs: Row[][] = [];
  rows.forEach((row, index) => {
    if (index > 0 && keyOf(row) === keyOf(rows[index - 1])) runs[runs.length - 1].push(row);
    else runs.push([row]);
  });
  return runs;
}

/** Runs of one prompt; then those runs cut into equal groups, as neighbouring groups can share a prompt. */
function candidateGroupings(rows: Row[]): Row[][][] {
  const runs = runsOf(
    rows,
    (row) => `${toNumber(row.step)} ${toText(row.prompt).replace(/\s+/g, ' ').trim()}`,
  );
  const sizes = range(Math.min(runs[0].length, 256) + 1)
    .filter((size) => size > 1 && runs.every((run) => run.length % size === 0))
    .reverse();
  const cut = (size: number): Row[][] =>
    range(rows.length / size).map((index) => rows.slice(index * size, (index + 1) * size));
  return [runs, ...sizes.map(cut)];
}

/** Whether the logged advantages are the centred rewards over TRL's default scale, or over any scale. */
function explains(group: Row[], weights: Weights, anyScale: boolean): boolean {
  const pairs = group.flatMap((row) => {
    const [score, logged] = [scoreOf(row, weights), toNumber(row.advantage)];
    if (typeof score === 'string') return logged ? [{ reward: NaN, logged }] : [];
    return logged === undefined ? [] : [{ reward: score.outcome, logged }];
  });
  const rewards = pairs.map(({ reward }) => reward);
  const [centre, spread] = [mean(rewards), Math.sqrt(sampleVariance(rewards))];
  const loggedSpread = Math.sqrt(sampleVariance(pairs.map(({ logged }) => logged)));
  const scale = anyScale && spread > 1e-9 && loggedSpread > 0 ? spread / loggedSpread : spread + 1e-4;
  return pairs.every(({ reward, logged }) => Math.abs((reward - centre) / scale - logged) < TOLERANCE);
}

function workOut(rows: Row[], source: Source): { groups: Row[][]; weights: Weights } {
  const picked = source.columns.reward;
  const rewards = picked ? [picked] : candidateRewards(rows);
  const groupings = candidateGroupings(rows);
  const listed = (weights: Weights): string => Object.keys(weights).join(' + ');
  if (listed(rewards[0]) === '') source.remark('No column holds rewards, so every rollout is unscored.');
  for (const anyScale of [false, true]) {
    for (const groups of groupings) {
      const weights = rewards.find((one) => groups.every((group) => explains(group, one, anyScale)));
      if (!weights) continue;
      if (listed(weights) !== listed(rewards[0]))
        source.remark(
          `The reward is taken to be ${listed(weights)}: that reproduces the logged advantages, and the sum of all numeric columns does not.`,
        );
      return { groups, weights };
    }
  }
  source.remark(
    `The reward ${listed(rewards[0])} does not reproduce the logged advantages. Pick the reward columns and their weights.`,
  );
  return { groups: groupings[0], weights: rewards[0] };
}

/** The rows of batches that were logged before, as happens when one batch serves several steps. */
function repeatedRows(rows: Row[], { seen, remark }: Source): Set<Row> {
  const repeats = runsOf(rows, (row) => toText(row.step)).filter((batch) => {
    const content = toText(batch.map((row) => ({ ...row, step: undefined })));
    return seen.size === seen.add(content).size;
  });
  if (sum(repeats.map((batch) => batch.length)) > 0)
    remark('A batch that was logged again at a later step is shown once, at its first step.');
  return new Set(repeats.flat());
}

export const trl: Format = {
  name: 'trl',
  matches: (row, tabular) =>
    has(row, 'prompt', 'completion', 'advantage') &&
    (tabular || (has(row, 'step') && !has(row, 'example_id'))),
  open(source) {
    const all = [...source.allRows()];
    const rows = all.filter((row) => has(row, 'prompt', 'completion'));
    const { groups, weights } = workOut(rows, source);
    const repeated = repeatedRows(rows, source);
    source.chose({ reward: weights });
    const groupOf = new Map(groups.flatMap((group, index) => group.map((row) => [row, index + 1])));
    return (row, index) => {
      if (repeated.has(all[index])) return undefined;
      if (!groupOf.has(all[index])) throw new InputError('it has no "prompt" and "completion"');
      return {
        group: toName(groupOf.get(all[index])),
        step: toNumber(row.step) ?? stepInName(source.path),
        messages: exchange(row.prompt, need(row, 'completion'), source),
        score: scoreOf(row, weights),
        advantage: toNumber(row.advantage),
      };
    };
  },
};
