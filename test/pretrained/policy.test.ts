import * as z from 'zod';
import { beforeAll, describe, expect, it } from 'vitest';
import { LOSSES } from '../../src/algorithms/losses/registry';
import { range, sum } from '../../src/core/math';
import { turnsOf } from '../../src/core/rollout';
import { defineEnvironment } from '../../src/envs/contract';
import { adapterOptions } from '../../src/policies/tinker/options';
import { Runner } from '../../src/rollouts/runner';
import { startBackend } from '../../src/training/backend';
import { updates } from '../../src/training/loop';
import { presetConfig } from '../../src/training/presets';
import { PretrainedPolicy } from '../../src/training/pretrained/policy';
import { adapterRun, pretrainedConfig, serverConflicts } from '../../src/training/pretrained/run';
import { trainAdapter } from '../../src/training/pretrained/train';
import { BUILT_IN, extended } from '../../src/training/registry';
import { readRunFile, writeRunFile } from '../../src/training/runFile';
import { END, LEFT, RIGHT, standIn, tokensOf } from './standIn';

/** Say the word. A wrong one may be tried again, for half the reward. */
const echo = defineEnvironment({
  title: 'Echo',
  summary: '',
  options: z.strictObject({}),
  hasNotes: true,
  load: async () => ({
    stepLimit: 2,
    createTasks: (rng, count) => range(count).map(() => rng.pick(['left', 'right'])),
    start(word) {
      let tries = 0;
      return {
        observe: () => word,
        step: (reply) =>
          reply === word ? { reward: 1 / ++tries, stop: 'success' } : { reward: 0 * ++tries },
        board: () => null,
      };
    },
    text: {
      rules: () => 'Echo.',
      observation: (word) => `Say ${word}`,
      parse: (reply) => reply,
      format: String,
      choices: () => [],
      closing: () => '',
    },
  }),
});
const registry = extended(BUILT_IN, { environments: { echo } });

const PLAIN = {
  environment: 'echo',
  updates: 1,
  'sequence.tasks': 1,
  'credit.estimator': 'grpo',
  'credit.reweight': false,
  'loss.objective': 'clipped',
  'optimiser.learningRate': 4,
};

function runOf(changes = {}, options = {}) {
  const config = pretrainedConfig(presetConfig('cod-lake', {}, registry), { ...PLAIN, ...changes }, registry);
  return adapterRun({ config, history: [], samples: [] }, 'two-words', adapterOptions.parse(options));
}

const policyOf = async (run, server) =>
  new PretrainedPolicy(await Runner.load(run, { registry }), run.adapter, server.tinker);

async function trained(start, server, onRun = () => undefined) {
  let run = start;
  for await (run of trainAdapter(start, await policyOf(start, server))) onRun(run);
  return run;
}

/** One update, with all of its groups. */
async function oneUpdate(changes, server = standIn(), options = {}) {
  const { value } = await updates(
    await policyOf(runOf(changes, options), server),
    undefined,
    () => 'all',
  ).next();
  return { ...value, server, logits: server.adapter.logits };
}

beforeAll(() => startBackend('cpu'));

describe('a pretrained model', () => {
  it('learns, and is evaluated with and without its adapter', async () => {
    const { before, after, history, adapter } = await trained(runOf({ updates: 8 }), standIn());
    // By chance it earns 1/2 + 1/4 · 1/2.
    expect(Math.abs(before.reward - 0.625)).toBeLessThan(0.12);
    expect(after.reward).toBeGreaterThan(0.9);
    expect(history.map(({ update }) => update)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(adapter).toMatchObject({ update: 8, rollouts: 256, state: 'tinker://7/weights/update-8' });
  });

  it('trains on the sampled tokens alone, with a sequence for each episode', async () => {
    const { samples, server } = await oneUpdate({ 'sequence.tasks': 2, 'credit.estimator': 'cod' });
    const [{ sequences }] = server.paramsOf('forward_backward');
    const rollouts = samples.flatMap(({ group }) => group.rollouts);
    const episodes = rollouts.flatMap((rollout) => rollout.episodes);
    expect(sequences).toHaveLength(3 * 32);

    const twice = episodes.findIndex(({ turns }) => turns.length === 2);
    const [first, second] = episodes[twice].turns;
    const word = ({ action }) => (action === 'left' ? LEFT : RIGHT);
    const asked = [...tokensOf(`<user>${first.observation}`), END, ...tokensOf('<assistant>')];
    const dialogue = [...asked, word(first), END, ...asked, word(second), END];
    expect(sequences[twice].tokens.slice(-dialogue.length)).toEqual(dialogue);

    const credits = samples.flatMap(({ credit }) => credit.flat());
    const expected = sequences.flatMap(({ tokens }) =>
      tokens.slice(1).map((token, at) => {
        if (token === LEFT || token === RIGHT) return credits[0].advantage;
        return tokens[at] === LEFT || tokens[at] === RIGHT ? credits.shift().advantage : 0;
      }),
    );
    const total = sum(rollouts.flatMap(turnsOf).map(({ tokens }) => tokens));
    const received = sequences.flatMap(({ advantages }) => advantages);
    expect(new Set(expected).size).toBeGreaterThan(4);
    expect(Math.max(...received.map((own, at) => Math.abs(own * total - expected[at])))).toBeLessThan(1e-6);
  });

  const AVERAGES = {
    'token-mean': (_, total) => 1 / total,
    'sequence-mean': (own) => 1 / (32 * own),
    constant: () => 1 / (32 * 2),
  };
  const cases = Object.values(LOSSES).flatMap(({ name, aggregation }) =>
    (aggregation ? [aggregation] : Object.keys(AVERAGES)).map((average) => [name, average]),
  );
  it.each(cases)(
    'gives the policy gradient with %s and %s, however the server averages',
    async (name, average) => {
      const changes = { 'loss.objective': name, 'loss.aggregation': average };
      const { samples, logits } = await oneUpdate(changes);
      const total = 2 * samples.flatMap(({ group }) => group.rollouts.flatMap(turnsOf)).length;
      // At a logit of 0, the slope of log π is ±1/2.
      const expected = [0, 0];
      for (const { group, credit } of samples)
        group.rollouts.map(turnsOf).forEach((turns, r) =>
          turns.forEach(({ observation, action }, t) => {
            const slope = credit[r][t].advantage * (action === 'right' ? 0.5 : -0.5);
            expected[Number(observation === 'Say right')] +=
              4 * AVERAGES[average](2 * turns.length, total) * slope;
          }),
        );
      const near = expected.map((logit) => expect.closeTo(logit, 5));
      expect(logits).toEqual(near);
      expect((await oneUpdate(changes, standIn({ jax: true }))).logits).toEqual(near);
    },
  );

  it("clips as the server's own loss does, over passes and minibatches", async () => {
    const reuse = { 'optimiser.steps': 3, 'optimiser.minibatches': 2 };
    const native = await oneUpdate(reuse, standIn({ jax: true }));
    const bySlopes = await oneUpdate({ ...reuse, 'loss.dualClip': 100 });
    const lossesOf = ({ server }) => server.paramsOf('forward_backward').map(({ loss }) => loss);
    expect(lossesOf(native)).toEqual(Array(6).fill('ppo'));
    expect(lossesOf(bySlopes)).toEqual(Array(6).fill('importance_sampling'));
    expect(native.metrics.optimisation.clipFraction).toBeGreaterThan(0.05);
    expect(bySlopes.logits).toEqual(native.logits.map((logit) => expect.closeTo(logit, 5)));
  });

  it('stays nearer its base under a KL penalty', async () => {
    const drift = async (kl) => {
      const server = standIn();
      await trained(runOf({ updates: 4, 'loss.kl': kl, 'evaluation.rollouts': 1 }), server);
      return Math.hypot(...server.adapter.logits);
    };
    expect(await drift(2)).toBeLessThan(0.8 * (await drift(0)));
  });

  it('reports the gap between the sampler and the learner before they part', async () => {
    const { metrics } = await oneUpdate({ 'optimiser.steps': 2 }, standIn({ gap: -0.03 }));
    expect(metrics.optimisation.samplerGap).toBeCloseTo(0.03, 6);
  });

  it("does not clip a rollout's ratio for the sampler's gap", async () => {
    const gspo = { 'loss.objective': 'gspo' };
    expect((await oneUpdate(gspo, standIn({ gap: -0.03 }))).logits).toEqual((await oneUpdate(gspo)).logits);
  });

  it('takes on no gradient that a killed run left on the server', async () => {
    const server = standIn({ jax: true });
    server.after = (method) => method === 'forward_backward' && Promise.reject(new Error('killed'));
    await expect(oneUpdate({ seed: 2 }, server)).rejects.toThrow('killed');
    server.after = () => undefined;
    expect((await oneUpdate({}, server)).logits).toEqual(
      (await oneUpdate({}, standIn({ jax: true }))).logits,
    );
  });

  it('samples a group only once under dynamic sampling', async () => {
    const { metrics, server } = await oneUpdate({ 'batch.rollouts': 2, 'batch.refills': 3 });
    expect(metrics.rollouts).toBeGreaterThan(8);
    expect(2 * server.paramsOf('sample').length).toBe(metrics.decisions);
  });

  it.each([
    ['credit.estimator', 'vine'],
    ['credit.estimator', 'gae'],
    ['loss.entropy', 0.1],
    ['optimiser.staleness', 1],
  ])('refuses %s = %s by name', (path, value) => {
    expect(serverConflicts(runOf({ [path]: value }).config, registry).map((one) => one.path)).toEqual([path]);
  });
});

describe('a reply with too little room', () => {
  // The first prompt has 40 or 41 tokens, and the second at least 68.
  const SHORT = { contextTokens: 50 };

  it('leaves its rollout unscored and untrained', async () => {
    const { samples, metrics, server } = await oneUpdate({}, standIn(SHORT));
    const unscored = samples.flatMap(({ group }) => group.rollouts.flatMap((one) => one.unscored ?? []));
    expect(unscored[0]).toMatch(/overflow the context of 50 tokens/);
    expect(metrics.metrics.unscoredShare).toBe(unscored.length / 32);
    expect(server.paramsOf('forward_backward')[0].sequences).toHaveLength(32 - unscored.length);
  });

  it('stops the run when no rollout is scored', async () => {
    await expect(oneUpdate({}, standIn(), { replyTokens: 1 })).rejects.toThrow(
      /No rollout.*cut at the limit of 1/,
    );
  });

  it('is played as far as it got, if cut replies are scored', async () => {
    const cut = await oneUpdate({}, standIn(), { replyTokens: 1, scoreCutReplies: true });
    expect(cut.metrics.reward).toBe((await oneUpdate({})).metrics.reward);
    // The template ends the cut reply, and that token is not trained on.
    const long = cut.server
      .paramsOf('forward_backward')[0]
      .sequences.find(({ tokens, advantages }) => tokens.length > 60 && advantages.some(Boolean));
    expect(long.advantages.filter(Boolean)).toHaveLength(2);
    expect(long.tokens.filter((token) => token === END)).toHaveLength(4);

    const { samples } = await oneUpdate({}, standIn(SHORT), { scoreCutReplies: true });
    const seconds = samples.flatMap(({ group }) => group.rollouts.flatMap((one) => turnsOf(one)[1] ?? []));
    expect(new Set(seconds.map(({ action, tokens }) => `${action}${tokens}`))).toEqual(new Set(['0']));
  });
});

describe.each(['sample', 'forward_backward', 'optim_step', 'save'])(
  'after the answer to %s is lost',
  (method) => {
    const start = runOf({ updates: 3, 'evaluation.rollouts': 4 });

    function failing() {
      const server = standIn();
      const whole = method === 'save' ? 2 : 1;
      server.after = (called) => {
        if (called !== method || server.states.size < whole) return;
        server.after = () => undefined;
        throw new Error('lost');
      };
      return server;
    }

    async function unbroken() {
      const server = standIn();
      const { history } = await trained(start, server);
      return { history, logits: server.adapter.logits };
    }

    it('the run resumes from its file as if nothing had happened', async () => {
      const server = failing();
      let file;
      await expect(trained(start, server, (run) => (file = writeRunFile(run)))).rejects.toThrow('lost');
      const saved = await readRunFile(file, registry);
      expect(saved.adapter.update).toBe(1);
      const { history } = await trained(saved, server);
      expect({ history, logits: server.adapter.logits }).toEqual(await unbroken());
    });

    it('the same policy tries again without applying anything twice', async () => {
      const server = failing();
      const policy = await policyOf(start, server);
      let run = start;
      const goOn = async () => {
        for await (run of trainAdapter(run, policy));
      };
      await expect(goOn()).rejects.toThrow('lost');
      await goOn();
      expect(server.adapter.logits).toEqual((await unbroken()).logits);
    });
  },
);
