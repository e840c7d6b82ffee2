/** Training and the scorecard with a user's estimator that sees tokens. */
import { beforeAll, expect, test } from 'vitest';
import { assignCredit, tokenAdvantages } from '../../src/algorithms/advantages/credit';
import { ownEstimator } from '../../src/algorithms/advantages/methods/own';
import { turnsOf } from '../../src/core/rollout';
import { rescoreTrial } from '../../src/experiments/truth/trial';
import { startBackend } from '../../src/training/backend';
import { updates } from '../../src/training/loop';
import { LocalPolicy } from '../../src/training/players/local';
import { presetConfig } from '../../src/training/presets';
import { BUILT_IN } from '../../src/training/registry';
import { withProgress } from '../../src/training/run';
import { readRunFile, writeRunFile } from '../../src/training/runFile';
import { trainingSpecs } from '../../src/training/specs';
import { near } from '../near';

beforeAll(() => startBackend('wasm'));

/** The preset's untrained policy, with an estimator that gives each turn `answer(turn)`. */
function policyWith(preset, needs, answer, changes = {}) {
  const advantages = ({ rollouts }) => rollouts.map(({ turns }) => turns.map(answer));
  const own = ownEstimator(async () => ({ needs, advantages }));
  const registry = { ...BUILT_IN, estimators: { ...BUILT_IN.estimators, own } };
  const credit = {
    'credit.estimator': 'own',
    'credit.code': `needs: ${JSON.stringify(needs)}`,
    'credit.reweight': false,
  };
  const small = { 'batch.groups': 2, 'batch.rollouts': 2, 'sequence.tasks': 2, ...credit, ...changes };
  return LocalPolicy.open({ config: presetConfig(preset, small, registry) }, { registry });
}

const ONE_TASK = { 'sequence.tasks': 1 };
const firstUpdate = async (policy) => (await updates(policy, undefined, () => true).next()).value;

test.each([
  ['lm-cod-lake', {}],
  ['t3-numbers', ONE_TASK],
  ['probe-locks', ONE_TASK],
])('on %s, a turn has its text, and each token’s answer reaches that token', async (preset, changes) => {
  const seen = [];
  const policy = await policyWith(
    preset,
    ['logprobs', 'entropies'],
    (turn) => (seen.push(turn), turn.logprobs),
    changes,
  );
  const { config, registry } = policy.runner;
  const batch = await policy.play(trainingSpecs(config));
  const credit = await assignCredit(batch.turns, config.credit, registry.estimators);
  expect([...tokenAdvantages(credit, batch.turns)]).toEqual(near([...batch.decisions.logProb], 2));
  expect(seen.every(({ entropies, tokens }) => entropies.length === tokens)).toBe(true);
  expect(seen[0].observation + seen[1].observation).not.toBe('');
});

test('an estimator that does not ask has no tokens described', async () => {
  const policy = await policyWith('lm-cod-lake', [], () => 0);
  const { turns } = await policy.play(trainingSpecs(policy.runner.config));
  expect(turnsOf(turns.groups[0].rollouts[0]).some(({ written }) => written)).toBe(false);
});

/** Each turn's mean is 0, so only its tokens' own advantages can teach anything. */
const firstAgainstLast = ({ tokens }) =>
  Array.from({ length: tokens }, (_, at) => Number(at === 0) - Number(at === tokens - 1));

test('the update follows each token’s advantage, and the run file keeps them', async () => {
  const policy = await policyWith('lm-cod-lake', [], firstAgainstLast, { 'optimiser.minibatches': 2 });
  const progress = await firstUpdate(policy);
  const [{ group, credit }] = progress.samples;
  const pushed = group.rollouts.flatMap((rollout, r) =>
    turnsOf(rollout).flatMap(({ written }, t) =>
      written.map(({ change }, at) => credit[r][t].byToken[at] * (change.after - change.before)),
    ),
  );
  expect(credit.flat().every(({ advantage }) => advantage === 0)).toBe(true);
  expect(pushed.reduce((a, b) => a + b)).toBeGreaterThan(0);
  const run = withProgress({ config: policy.runner.config, history: [], samples: [] }, progress);
  expect((await readRunFile(writeRunFile(run))).samples[0].credit).toEqual(credit);
});

test('equal numbers for a turn’s tokens train as one number does', async () => {
  const weightsWith = async (answer) =>
    (await firstUpdate(await policyWith('t3-numbers', [], answer, ONE_TASK))).checkpoint.policy.network
      .weights;
  expect(await weightsWith(({ tokens }) => Array(tokens).fill(tokens - 2))).toEqual(
    await weightsWith(({ tokens }) => tokens - 2),
  );
});

test('the scorecard’s gradient is by token', async () => {
  const { runner, networks } = await policyWith('t3-numbers', [], firstAgainstLast, ONE_TASK);
  const setup = { runner, objective: runner, networks, spec: trainingSpecs(runner.config)[0] };
  const { own } = await rescoreTrial(setup, 0, ['own']);
  expect(own.advantages.every((advantage) => advantage === 0)).toBe(true);
  expect(Math.hypot(...own.gradient)).toBeGreaterThan(0.01);
});

test('a critic that it asks for is trained', async () => {
  const policy = await policyWith('probe-chores', ['critic'], ({ value }) => value, ONE_TASK);
  const firstValue = async () => (await firstUpdate(policy)).samples[0].credit[0][0].advantage;
  const [before, after] = [await firstValue(), await firstValue()];
  // A quarter of the chores' reward is still to come, which is more than an untrained critic expects.
  expect(after).toBeGreaterThan(before);
});
