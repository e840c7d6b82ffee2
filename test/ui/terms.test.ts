import { beforeAll, expect, test } from 'vitest';
import { creditOptions, ESTIMATOR_CATALOG } from '../../src/algorithms/advantages/options';
import { Rng } from '../../src/core/rng';
import { turnsOf } from '../../src/core/rollout';
import { startBackend } from '../../src/training/backend';
import { creditGroups } from '../../src/analysis/inspect/credit';
import { cellKey } from '../../src/ui/credit/cell';
import { termsOf } from '../../src/ui/credit/terms';

beforeAll(() => startBackend('wasm'));

/** Three rollouts of solve, update, solve, with unlike lengths, and one that is unscored. */
function sequenceGroup() {
  const rng = new Rng(5);
  const episode = (kind, position, length) => ({
    kind,
    position,
    stop: 'failure',
    turns: Array.from({ length }, () => ({
      observation: '',
      action: '',
      weight: 1,
      reward: { outcome: rng.next() },
    })),
  });
  const rollouts = [
    [2, 1],
    [1, 3],
    [3, 2],
    [1, 1],
  ].map(([first, second]) => ({
    episodes: [episode('solve', 0, first), episode('update', 1, 1), episode('solve', 1, second)],
  }));
  rollouts[3].unscored = 'lost';
  return { id: 'g', rollouts };
}

const FIELDS = { R: 'return', b: 'baseline', s: 'scale' };
const cases = [
  ...Object.keys(ESTIMATOR_CATALOG).map((estimator) => ({ estimator })),
  { estimator: 'spa', livePeersOnly: true },
];

test.each(cases)('%j: a term lights up exactly the cells whose reward moves it', async (settings) => {
  const options = creditOptions.parse({ gamma: 0.9, lambda: 0.9, ...settings });
  const group = sequenceGroup();
  const cells = group.rollouts.flatMap((played, rollout) =>
    turnsOf(played).map((_, turn) => ({ rollout, turn })),
  );
  const nudged = cells.map(({ rollout, turn }) => {
    const copy = structuredClone(group);
    turnsOf(copy.rollouts[rollout])[turn].reward.outcome += 10;
    return copy;
  });
  const [credit, ...moved] = await creditGroups([group, ...nudged], options);

  for (const cell of cells.filter(({ rollout }) => rollout < 3)) {
    for (const { symbol, value, sources } of termsOf(group, credit, cell, options)) {
      // GAE's baseline is the critic's, which no reward moves.
      if (options.estimator === 'gae' && symbol === 'b') continue;
      const movers = cells.filter(
        (_, index) => Math.abs(moved[index][cell.rollout][cell.turn][FIELDS[symbol]] - value) > 1e-4,
      );
      // A lone live peer has no spread, whatever its reward.
      if (symbol === 's' && value < 0.002) continue;
      expect(sources.map(cellKey), `${symbol} at ${cellKey(cell)}`).toEqual(movers.map(cellKey));
    }
  }
});
