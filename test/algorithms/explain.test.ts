import { beforeAll, describe, expect, test } from 'vitest';
import { creditOptions, ESTIMATORS } from '../../src/algorithms/advantages/options';
import { Rng } from '../../src/core/rng';
import { turnsOf } from '../../src/core/rollout';
import { startBackend } from '../../src/training/backend';
import { creditGroups } from '../../src/logs/inspect/credit';
import { cellKey } from '../../src/ui/components/credit/cell';
import { explainTurn } from '../../src/algorithms/advantages/explain';
import { readFileSync } from 'node:fs';
import { mean } from '../../src/core/math';
import { workingOf } from '../../src/logs/report/working';
import { readRunFile } from '../../src/training/runFile';

beforeAll(() => startBackend('wasm'));

/** Three rollouts of solve, update, solve, with unlike lengths, and one that is unscored. */
function sequenceGroup() {
  const rng = new Rng(5);
  const episode = (kind, position, length) => ({
    kind,
    position,
    stop: 'failure',
    turns: Array.from({ length }, (_, turn) => ({
      state: String(turn % 2),
      value: 0,
      measured: { forked: rng.next(), q: rng.next(), v: rng.next() },
      observation: '',
      action: '',
      tokens: 1,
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

const cellsOf = ({ rollouts }) =>
  rollouts.flatMap((played, rollout) => turnsOf(played).map((_, turn) => ({ rollout, turn })));

const cases = [
  ...Object.keys(ESTIMATORS)
    .filter((name) => name !== 'own')
    .map((estimator) => ({ estimator })),
  { estimator: 'spa', livePeersOnly: true },
];

// What is measured does not move with a reward, and a batch would hold the nudged copies too.
const fromGroup = cases.filter(
  ({ estimator }) => !ESTIMATORS[estimator].needs.some((need) => ['forks', 'truth', 'batch'].includes(need)),
);

test.each(fromGroup)('%j: a term lights up exactly the cells whose reward moves it', async (settings) => {
  const options = creditOptions.parse({ gamma: 0.9, lambda: 0.9, ...settings });
  const group = sequenceGroup();
  const cells = cellsOf(group);
  const nudged = cells.map(({ rollout, turn }) => {
    const copy = structuredClone(group);
    turnsOf(copy.rollouts[rollout])[turn].reward.outcome += 10;
    return copy;
  });
  const [credit, ...moved] = await creditGroups([group, ...nudged], options);

  for (const cell of cells.filter(({ rollout }) => rollout < 3)) {
    for (const { name, symbol, sources = [] } of explainTurn({ group, credit, cell }, options).terms) {
      const value = credit[cell.rollout][cell.turn].terms[name];
      // GAE's baseline is the critic's, which no reward moves.
      if (options.estimator === 'gae' && symbol === 'b') continue;
      const movers = cells.filter(
        (_, index) => Math.abs(moved[index][cell.rollout][cell.turn].terms[name] - value) > 1e-4,
      );
      // Under pass@k it is one rollout's return, chosen by looking at all of them.
      if (options.estimator === 'grpo-passk' && symbol === 'b') continue;
      // A lone live peer has no spread, whatever its reward.
      if (symbol === 's' && value < 0.002) continue;
      expect(sources.map(cellKey), `${symbol} at ${cellKey(cell)}`).toEqual(movers.map(cellKey));
    }
  }
});

const OPERATORS = { '+': (a, b) => a + b, '−': (a, b) => a - b, '×': (a, b) => a * b, '/': (a, b) => a / b };
const valueOf = (expression, terms) =>
  typeof expression === 'string'
    ? terms[expression]
    : OPERATORS[expression[1]](valueOf(expression[0], terms), valueOf(expression[2], terms));

describe.each(cases)('%j', (settings) => {
  test.each([{}, { whiten: true }, { whiten: true, reweight: true }])(
    'the formula on screen and the columns in a file both give the advantage: %j',
    async (stages) => {
      const options = creditOptions.parse({ gamma: 0.9, ...settings, ...stages });
      const group = sequenceGroup();
      const [credit] = await creditGroups([group], options);
      for (const cell of cellsOf(group).filter(({ rollout }) => rollout < 3)) {
        const turn = credit[cell.rollout][cell.turn];
        const { expression, terms } = explainTurn({ group, credit, cell }, options);
        expect(valueOf(expression, turn.terms)).toBeCloseTo(turn.advantage, 4);
        const { weight, baseline, scale, return: returns } = workingOf(turn);
        expect((weight * (returns - baseline)) / scale).toBeCloseTo(turn.advantage, 4);
        const listed = terms.find(({ name }) => name === 'baseline')?.working?.values;
        if (listed) expect(mean(listed)).toBeCloseTo(turn.terms.baseline, 5);
      }
    },
  );
});

test('a whitened run stored in version 1 is still explained by its own numbers', async () => {
  const { samples, config } = await readRunFile(readFileSync('test/fixtures/v1/run.json', 'utf8'));
  const { group, credit } = samples[0];
  const { expression } = explainTurn(
    { group, credit, cell: { rollout: 0, turn: 0 } },
    { ...config.credit, whiten: true },
  );
  expect(valueOf(expression, credit[0][0].terms)).toBeCloseTo(credit[0][0].advantage, 4);
});
