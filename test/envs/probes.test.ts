import { describe, expect, test } from 'vitest';
import { mean, range, sum } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { solve } from '../../src/envs/probes/solve';
import { ENVIRONMENTS } from '../../src/envs/registry';
import { probabilitiesOf } from '../../src/policies/table/model';
import { playActions } from './play';

const load = (name, options = {}) => ENVIRONMENTS[name].load(ENVIRONMENTS[name].options.parse(options), {});
const under = (probe, weights) => solve(probe, probabilitiesOf({ weights, actions: probe.actions }));
const zeros = ({ states, actions }) => new Float64Array(states * actions);

test.each([
  ['chores', {}, 1 / 4],
  ['keyDoor', { actions: 5 }, 1 / 5],
  // At least two right keys in three tries.
  ['locks', { locks: 2, horizon: 3 }, 3 * (1 / 16) * (3 / 4) + 1 / 64],
  ['deadTail', { horizon: 9, every: 4 }, (3 / 4) ** 3],
])('random play on %s %j earns %f', async (name, options, expected) => {
  const { probe } = await load(name, options);
  expect(under(probe, zeros(probe)).expectedReward).toBeCloseTo(expected, 12);
});

describe.each([
  ['chores', { horizon: 6, delay: 2, noise: 0.1 }],
  ['keyDoor', { delay: 3 }],
  ['locks', { locks: 3, horizon: 8, setback: 1 }],
  ['deadTail', { horizon: 8, every: 3 }],
])('%s %j', (name, options) => {
  const leaning = (probe, rng = new Rng(3)) => zeros(probe).map(() => 2 * rng.next());

  test('the best expected reward is 1', async () => {
    for (const { probe } of [await load(name), await load(name, options)]) {
      const best = zeros(probe);
      for (const node of range(probe.nodes))
        for (const action of range(probe.actions))
          if (probe.move(node, action, 0).verdict === 'wrong')
            best[probe.stateOf(node) * probe.actions + action] = -50;
      expect(under(probe, best).expectedReward).toBeCloseTo(1, 9);
    }
  });

  test('the gradient is that of the expected reward, by finite differences', async () => {
    const { probe } = await load(name, options);
    const weights = leaning(probe);
    const at = (index, step) => under(probe, weights.with(index, weights[index] + step)).expectedReward;
    under(probe, weights)
      .gradient()
      .forEach((slope, index) => expect(slope).toBeCloseTo((at(index, 1e-5) - at(index, -1e-5)) / 2e-5, 8));
  });

  test('play through text earns what the solution says, and shows nothing but the state and the pay', async () => {
    const world = await load(name, options);
    const { probe, text } = world;
    const rng = new Rng(1);
    const totals = range(4000).map(() => {
      const game = world.start(null, rng);
      const steps = [];
      do {
        expect(Object.keys(game.observe()).filter((key) => key !== 'paid')).toEqual(['state']);
        steps.push(game.step(text.parse(rng.pick(text.choices()).reply)));
      } while (!steps.at(-1).stop);
      return sum(steps.map(({ reward }) => reward));
    });
    const error = Math.sqrt(mean(totals.map((total) => (total - mean(totals)) ** 2)) / totals.length);
    expect(Math.abs(mean(totals) - under(probe, zeros(probe)).expectedReward)).toBeLessThan(3 * error);
  });

  test.each(['Z', '', 'constructor', 'AB'])('the reply "%s" is malformed', async (action) => {
    expect(playActions(await load(name, options), null, [action]).step).toEqual({
      reward: 0,
      stop: 'malformed',
    });
  });
});

test('after a fatal move the player is told what it would have been told otherwise', async () => {
  const world = await load('deadTail');
  const played = [...'ABCD'].map((action) => playActions(world, null, [action, 'A']));
  expect(new Set(played.map(({ text }) => text)).size).toBe(1);
  expect(played.filter(({ game }) => game.board().moves[0].verdict === 'wrong')).toHaveLength(1);
});
