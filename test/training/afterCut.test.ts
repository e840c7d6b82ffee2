/** What follows a cut, from a scripted episode to the frozen-policy experiment. */
import { beforeAll, describe, expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { quantile } from '../../src/core/statistics';
import { ENVIRONMENTS } from '../../src/envs/registry';
import { createNetwork, featureNames } from '../../src/policies/features/network';
import { startBackend } from '../../src/training/backend';
import { initialCheckpoint } from '../../src/training/basePolicy';
import { evaluationSpecs } from '../../src/training/evaluate';
import { probeFrozenPolicy } from '../../src/experiments/beliefs/probe';
import { errorByPsi, errorSamples } from '../../src/experiments/beliefs/updateError';
import { trainingSpecs } from '../../src/training/specs';
import { playShown } from '../../src/rollouts/batch';
import { train, updates } from '../../src/training/loop';
import { LocalPolicy } from '../../src/training/players/local';
import { presetConfig } from '../../src/training/presets';
import { Runner } from '../../src/rollouts/runner';
import { localSource } from '../../src/training/source';
import { playRollout } from '../../src/rollouts/play';
import { answering, asking, loadWorld, ruleContext } from '../envs/inquiry';

beforeAll(() => startBackend('wasm'));

describe('a scripted episode', () => {
  const pool = [
    { text: 'x0', table: [0, 0, 0, 0, 1, 1, 1, 1] },
    { text: 'x1', table: [0, 0, 1, 1, 0, 0, 1, 1] },
  ];
  const IDLE = asking('A(0, 0, 0)');
  const RIGHT = answering('2');

  async function play(replies: string[], options = {}, turns = 10) {
    const world = await loadWorld('circuits', { turns });
    const player = {
      begin() {},
      act: ({ turn }, _, seen) => ({ action: world.text.parse(replies[turn], seen), tokens: 1 }),
      value: ({ turn }) => turn / 10,
    };
    const plan = { world, tasks: [{ pool, hidden: [1] }], carryNote: true, withText: true };
    const [episode] = (await playRollout({ ...plan, truncation: ruleContext('circuits', options) }, player))
      .episodes;
    return { ...episode, rewards: episode.turns.map((turn) => turn.reward.outcome) };
  }

  test('the cut turn gets its feedback and the order to answer, and that answer earns the normal reward', async () => {
    const { turns, ...episode } = await play([IDLE, IDLE, IDLE, RIGHT]);
    expect(episode).toMatchObject({
      stop: 'truncated',
      solved: true,
      cut: { turn: 2 },
      rewards: [0, 0, 0, 1],
    });
    expect(turns[3].observation).toMatch(/A\(0, 0, 0\) = 0\n.*answer now/);
    expect(turns[2].observation).not.toMatch(/answer now/);
  });

  test('another question instead is kept, and ends the episode with nothing', async () => {
    const episode = await play([IDLE, IDLE, IDLE, asking('A(1, 0, 0)'), RIGHT]);
    expect(episode).toMatchObject({ stop: 'truncated', solved: false, rewards: [0, 0, 0, 0] });
    expect(episode.closing).toBe('The task ends unanswered.');
  });

  test.each([
    ['zero-reward', undefined],
    ['bootstrap', 0.3],
  ])('%s ends it at the cut', async (afterCut, value) => {
    const episode = await play([IDLE, IDLE, IDLE, RIGHT], { afterCut });
    expect(episode).toMatchObject({ stop: 'truncated', solved: false, rewards: [0, 0, 0] });
    expect(episode.cut?.value).toBe(value);
  });

  test('forcing an answer that was due anyway is no cut', async () => {
    const episode = await play([IDLE, IDLE, IDLE, RIGHT], {}, 4);
    expect([episode.stop, episode.cut]).toEqual(['success', undefined]);
  });

  test('a reply with no action ends the episode under T3, and only spends the turn without it', async () => {
    expect(await play(['Hmm.', RIGHT])).toMatchObject({ stop: 'malformed', rewards: [0] });
    expect(await play(['Hmm.', RIGHT], { rule: 'none' })).toMatchObject({ stop: 'success', rewards: [0, 1] });
  });
});

describe('in training', () => {
  test('evaluation is never cut', async () => {
    const config = presetConfig('t3-circuits', { 'truncation.rule': 'random', 'truncation.probability': 1 });
    const runner = await Runner.load({ config });
    const source = localSource(runner);
    const networks = { policy: (await initialCheckpoint(runner)).base };
    const anyCut = async (specs) => (await source.tallies(specs, networks)).some((tally) => tally.cut);
    expect(await anyCut(trainingSpecs(config, { update: 0 }))).toBe(true);
    expect(await anyCut(evaluationSpecs(config, 50))).toBe(false);
  });

  test('the adaptive rule resets ε on every sixth update, from uncut play, even if it cuts every rollout', async () => {
    const config = presetConfig('t3-preferences', {
      'truncation.signal': 'adaptive',
      'truncation.threshold': 10,
      'batch.groups': 4,
    });
    const runner = await Runner.load({ config });
    const loop = updates(await LocalPolicy.open({ config }));
    let checkpoint;
    while (checkpoint?.update !== 5) ({ checkpoint } = (await loop.next()).value);
    expect(checkpoint.threshold).toBeUndefined();

    const networks = { policy: checkpoint.policy.network };
    const episodesAt = async (state) => {
      const groups = await Promise.all(
        trainingSpecs(config, state).map((spec) => playShown(runner, spec, networks)),
      );
      return groups.flatMap((group) => group.rollouts.map((rollout) => rollout.episodes[0]));
    };
    expect((await episodesAt(checkpoint)).every((episode) => episode.cut)).toBe(true);
    const uncut = await episodesAt({ ...checkpoint, threshold: 0 });
    expect(uncut.some((episode) => episode.cut)).toBe(false);
    const moves = uncut.flatMap(({ turns }) => turns.flatMap((turn) => turn.signals?.move ?? []));
    ({ checkpoint } = (await loop.next()).value);
    expect(checkpoint.threshold).toBe(quantile(moves, 0.6));
    expect((await episodesAt(checkpoint)).find((episode) => episode.cut)?.cut?.reason).toContain(
      `below ${checkpoint.threshold!.toFixed(3)}`,
    );
  });

  test.each(['circuits', 'numbers', 'preferences', 'movies', 'puzzles'])(
    't3-%s, shortened, learns and cuts some rollouts',
    async (task) => {
      const changes = {
        updates: 30,
        'batch.groups': 12,
        'optimiser.learningRate': 0.03,
        'evaluation.rollouts': 200,
      };
      const { random, before, after, history } = await train({ config: presetConfig(`t3-${task}`, changes) });
      expect(after.reward - Math.max(before.reward, random.reward)).toBeGreaterThan(0.15);
      expect(history[0].truncatedShare).toBeGreaterThan(0);
    },
    120_000,
  );
});

describe('a frozen policy', { timeout: 120_000 }, () => {
  // With one hidden circuit, every failure has the reward 0.
  const probe = (changes) => {
    const config = presetConfig('t3-circuits', { 'circuits.hidden': 1, 'credit.whiten': false, ...changes });
    return probeFrozenPolicy(
      { config },
      createNetwork(featureNames(ENVIRONMENTS[config.environment].features), 16, new Rng(1)),
      300,
    );
  };

  test('at γ = λ = 1, ending a failed rollout early changes no advantage unless the cut bootstraps', async () => {
    const { drift, failedAndCut } = await probe({});
    expect(failedAndCut).toBeGreaterThan(30);
    // The chart and the table hold the same turns. A cut moves all of a rollout's alike here, and each has a first.
    for (const { byTurn, change } of Object.values(drift)) {
      expect(byTurn.map(({ rollouts }) => rollouts)).toEqual(
        drift.uncut.byTurn.map(({ rollouts }) => rollouts),
      );
      expect(byTurn[0].rollouts).toBe(failedAndCut);
      expect(byTurn[0].mean - drift.uncut.byTurn[0].mean).toBeCloseTo(change.mean, 5);
    }
    // A = R − V with R = 0, and this policy's value is its one chance in ten.
    expect(Math.abs(drift.uncut.byTurn[0].mean + 0.1)).toBeLessThan(0.05);
    expect(drift['zero-reward'].change.mean).toBeCloseTo(0, 6);
    expect(Math.abs(drift.bootstrap.change.mean - 0.1)).toBeLessThan(0.05);
  });

  test('a bootstrapped cut takes the credit from successes too', async () => {
    const { solvedAndCut, solvedBeforeCut } = await probe({});
    expect(solvedAndCut).toBeGreaterThan(2);
    // A = R − V with R = 1, and with the critic's value in place of R about 0.
    expect(Math.abs(solvedBeforeCut.uncut.mean - 0.9)).toBeLessThan(0.1);
    expect(Math.abs(solvedBeforeCut.bootstrap.mean)).toBeLessThan(0.1);
  });

  test('with λ < 1, a zero reward at the cut brings the blame closer to the early turns', async () => {
    const { drift } = await probe({ 'credit.lambda': 0.5, 'circuits.turns': 15 });
    expect(drift['zero-reward'].change.mean).toBeLessThan(-0.01);
  });
});

describe('update error against Ψ', () => {
  test('pairs each error with the Ψ before it', () => {
    const at = (agent, updateError) => ({ potentials: { agent, bayes: 0, updateError } });
    expect(errorSamples({ ...at(3, 0), turns: [at(2, 0.1), at(5, 4), {}] })).toEqual([
      { psi: 3, error: 0.1 },
      { psi: 2, error: 4 },
    ]);
  });

  test('fits a line through the 10th percentiles of the bins that are full enough', () => {
    const samples = [1, 2, 4].flatMap((psi) =>
      range(11).map((step) => ({ psi, error: 0.5 * psi - 3 + step })),
    );
    const { bins, fit } = errorByPsi([...samples, { psi: 6, error: 100 }]);
    expect(bins.map((bin) => bin.mean)).toEqual([2.5, 3, 4]);
    expect(fit).toEqual({ slope: expect.closeTo(0.5, 9), intercept: expect.closeTo(-2, 9) });
    expect(errorByPsi([])).toEqual({ samples: 0, bins: [] });
  });
});
