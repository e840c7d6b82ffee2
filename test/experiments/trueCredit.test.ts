import { beforeAll, expect, test } from 'vitest';
import { range, sum } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { turnsOf } from '../../src/core/rollout';
import { ENVIRONMENTS } from '../../src/envs/registry';
import { createNetwork, featureNames } from '../../src/policies/features/network';
import { startBackend } from '../../src/training/backend';
import { presetConfig } from '../../src/training/presets';
import { groupSpecs } from '../../src/rollouts/spec';
import { playBatch } from '../../src/rollouts/batch';
import { marginOf } from '../../src/experiments/truth/measures';
import { gradientSums } from '../../src/experiments/truth/gradients';
import { byDecision, unbiasedAdvantages } from '../../src/experiments/truth/trial';
import { Forker, loadObjective, tokenCredit } from '../../src/experiments/truth/trueCredit';

const config = presetConfig('cod-lake', { 'sequence.tasks': 1, 'evaluation.tasks': 0, 'policy.hidden': 4 });
const specsOf = (groups, rollouts) =>
  groupSpecs(config, 'test', groups, { split: 'train', rollouts, progress: 0 });

/** A middling player: it leans towards moves that may help, and away from those that harm. */
function middlingPolicy() {
  const network = createNetwork(featureNames(ENVIRONMENTS[config.environment].features), 4, new Rng(1));
  network.features.forEach((name, row) => {
    network.weights[4 * row] = name === 'bias' ? 4 : /help/i.test(name) ? 2 : /harm/i.test(name) ? -2 : 0;
  });
  network.weights[network.weights.length - 4] = 1;
  return network;
}

/** The network by its definition, in float64, sharing no code with the policy under test. */
function probabilities({ features, hidden, weights }, menu) {
  const odds = menu.candidates.map((candidate) => {
    const row = new Float32Array(menu.features.names.length);
    menu.describe(candidate, row);
    const unit = (h) =>
      weights[h] +
      sum(
        menu.features.names.map((name, f) => row[f] && row[f] * weights[features.indexOf(name) * hidden + h]),
      );
    return Math.exp(
      sum(range(hidden).map((h) => Math.max(0, unit(h)) * weights[features.length * hidden + h])),
    );
  });
  return odds.map((odd) => odd / sum(odds));
}

/** Every way that a one-task lake episode can go on after `choices`. */
function enumerate(world, task, choices = []) {
  const game = world.start(task);
  const agent = world.createAgent(game.observe(), [], new Rng(0));
  for (const [turn, choice] of choices.entries()) {
    const { reward, stop } = game.step(agent.act((menu) => menu.candidates[choice], {}));
    if (stop || turn === world.stepLimit - 1) return { reward };
    agent.observe(game.observe());
  }
  let menu;
  agent.act((offered) => (menu = offered).candidates[0], {});
  const rows = menu.candidates.map((candidate) => {
    const row = new Float32Array(menu.features.names.length);
    menu.describe(candidate, row);
    return row;
  });
  return {
    menu: { features: menu.features, candidates: rows, describe: (from, to) => to.set(from) },
    key: rows.join(),
    next: rows.map((_, choice) => enumerate(world, task, [...choices, choice])),
  };
}

/** The exact mean and mean square of the reward from a node on. */
function momentsUnder(policy) {
  const [known, odds] = [new Map(), new Map()];
  return function moments(node) {
    if (!node.next) return [node.reward, node.reward ** 2];
    if (!known.has(node)) {
      if (!odds.has(node.key)) odds.set(node.key, probabilities(policy, node.menu));
      const weighted = (power) =>
        sum(node.next.map((next, choice) => odds.get(node.key)[choice] * moments(next)[power]));
      known.set(node, [weighted(0), weighted(1)]);
    }
    return known.get(node);
  };
}

let runner;
const policy = middlingPolicy();
const trees = new Map();
function treeOf(spec) {
  const { world, tasks } = runner.plan(spec, 0);
  if (!trees.has(spec.id)) trees.set(spec.id, enumerate(world, tasks[0]));
  return trees.get(spec.id);
}

beforeAll(async () => {
  await startBackend('wasm');
  runner = await loadObjective({ config }, 'task');
});

test('95% intervals cover the enumerated value in 90-99% of uncertain cells', async () => {
  const moments = momentsUnder(policy);
  let [cells, covered] = [0, 0];
  for (const spec of specsOf(10, 12)) {
    const { rollouts } = await runner.playGroup(spec, await runner.actor({ policy }), { withText: true });
    const forker = await Forker.of(runner, spec, { policy });
    for (const [index, rollout] of rollouts.entries()) {
      let node = treeOf(spec);
      for (const [turn, { decisions }] of turnsOf(rollout).entries()) {
        const [v, square] = moments(node);
        node = node.next[decisions[0].choice];
        const exact = moments(node)[0] - v;
        const truth = await forker.measure(index, turn, 128);
        if (square - v * v < 1e-12) expect(truth.credit).toBeCloseTo(exact, 9);
        else {
          cells++;
          if (Math.abs(truth.credit - exact) <= marginOf(truth)) covered++;
        }
      }
    }
  }
  if (process.env.VERBOSE) console.log(`${covered} of ${cells} cells covered`);
  expect(cells).toBeGreaterThanOrEqual(200);
  expect(covered / cells).toBeGreaterThanOrEqual(0.9);
  expect(covered / cells).toBeLessThanOrEqual(0.99);
});

test('the reference gradient is the gradient of the enumerated expected reward', async () => {
  const [spec] = specsOf(1, 64_000);
  const batch = await playBatch(runner, [spec], { policy });
  // The same rollouts as 8000 groups of 8.
  const table = { ...batch.turns, shape: [8000, 8, ...batch.turns.shape.slice(2)] };
  const [total] = await gradientSums(batch, [byDecision(batch, unbiasedAdvantages(table, false))], policy);
  const sampled = [...total].map((x) => x / 64_000);

  const valueAt = (direction, step) =>
    momentsUnder({ ...policy, weights: [...policy.weights].map((w, index) => w + step * direction[index]) })(
      treeOf(spec),
    )[0];
  const slope = (direction) => (valueAt(direction, 1e-5) - valueAt(direction, -1e-5)) / 2e-5;
  // The weights of the hidden unit that decides the play.
  const exact = policy.features.map((_, row) => slope(sampled.map((_, index) => Number(index === 4 * row))));
  const distance = Math.hypot(...exact.map((value, row) => value - sampled[4 * row]));
  expect(distance / Math.hypot(...exact)).toBeLessThan(0.1);
});

test('a fork of a note turn measures what the note does for later tasks', async () => {
  const sequence = presetConfig('cod-lake', {
    'sequence.tasks': 2,
    'policy.hidden': 4,
    'sequence.carryNote': false,
  });
  const forgetful = await loadObjective({ config: sequence }, 'task');
  const remembering = await loadObjective(
    { config: { ...sequence, sequence: { ...sequence.sequence, carryNote: true } } },
    'task',
  );
  const largestScore = async (where) => {
    const scores = [];
    for (const spec of specsOf(3, 3)) {
      const forker = await Forker.of(where, spec, { policy });
      for (const [index, { episodes }] of forker.played.entries()) {
        const { credit, error } = await forker.measure(index, episodes[0].turns.length, 300);
        scores.push(Math.abs(credit) / error);
      }
    }
    return Math.max(...scores);
  };
  expect(await largestScore(forgetful)).toBeLessThan(3.5);
  expect(await largestScore(remembering)).toBeGreaterThan(5);
});

test("a token's credit is (1 − p)(Q − Q′), so a sure token has none, whatever its forks return", () => {
  expect(tokenCredit(0.75, [1, 1, 1, 0], [0, 0, 1, 0])).toMatchObject({ q: 0.75, v: 0.625, credit: 0.125 });
  expect(tokenCredit(1, [1, 1, 0, 1], [0, 0])).toMatchObject({ credit: 0, error: 0 });
  expect(tokenCredit(0.9, [1, 0], []).credit).toBe(0);
});
