/**
 * One update each of CoD, SPADER and T3 on a real SkyRL server. It compares what that server stored in its own database,
 * token by token, with the credit that the lab shows.
 *
 *     npx tsx scripts/pretrained/methods.ts [--base-url URL] [PRESET...]
 *
 * With --base-url, the server must be one that `credit-lab` started, so that its database can be found.
 */
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { openBridge } from '../../src/cli/tinker/bridge';
import { serverOf } from '../../src/cli/tinker/flags';
import { range, sum } from '../../src/core/math';
import { turnsOf } from '../../src/core/rollout';
import { defineEnvironment, type World } from '../../src/envs/contract';
import type { Message } from '../../src/policies/llm/reply';
import { adapterOptions } from '../../src/policies/tinker/options';
import { Runner } from '../../src/rollouts/runner';
import { startBackend } from '../../src/training/backend';
import { updates } from '../../src/training/loop';
import { presetConfig } from '../../src/training/presets';
import { PretrainedPolicy } from '../../src/training/pretrained/policy';
import { adapterRun, pretrainedConfig } from '../../src/training/pretrained/run';
import { BUILT_IN, extended } from '../../src/training/registry';
import type { Sample } from '../../src/training/run';
import { adapterOf, MODEL, storedByServer } from './model';

/** Short, since a CPU must play it, and scored so that even a tiny model's replies differ in reward and in every signal. */
const chatter = (turns: number, rules: string): World<number, number, string> => ({
  stepLimit: turns,
  createTasks: (_, count) => range(count),
  start: (task) => ({
    observe: () => task,
    step: (reply) => ({
      reward: reply.length / 10,
      signals: {
        found: reply.toLowerCase().match(/[aeiou]/g) ?? [],
        queries: 1,
        stalled: reply.length % 2 === 1,
      },
    }),
    board: () => null,
    metrics: () => ({ goldCount: 5 }),
  }),
  text: {
    rules: () => rules,
    observation: (_, { turn }) => (turn === 0 ? 'Birds?' : 'More'),
    parse: (reply) => reply,
    format: (reply) => reply,
    choices: () => [],
    closing: () => '',
  },
});

const environment = (turns: number, rules: string): ReturnType<typeof defineEnvironment> =>
  defineEnvironment({
    title: 'Chatter',
    summary: 'Long replies earn more, and each vowel is a discovery.',
    options: z.strictObject({}),
    stall: { window: 1, meaning: 'replies of an odd length' },
    hasEntities: true,
    hasNotes: true,
    load: async () => chatter(turns, rules),
  });
// JAX compiles for each length, and with these rules the prompts have few.
const registry = extended(BUILT_IN, {
  environments: { two: environment(2, ''), three: environment(3, 'Be brief.') },
});

const METHODS = {
  'spader-search': { environment: 'three' },
  't3-circuits': { environment: 'three', 'optimiser.steps': 1 },
  'cod-lake': { environment: 'two', 'sequence.tasks': 2 },
};

interface Received {
  loss_fn: string;
  data: { loss_fn_inputs: Record<'advantages' | 'target_tokens', { data: number[] }> }[];
}

const receivedBy = (state: string): Received =>
  JSON.parse(
    storedByServer('request_data', "request_type = 'FORWARD_BACKWARD' and model_id = ?", adapterOf(state)),
  );

/** CoD's request for a note has 190 tokens, which would treble the time that this takes. */
function shortened({ messages }: { messages: Message[] }): { messages: Message[] } {
  const asksForNote = messages[0].content.includes('<note>');
  return { messages: asksForNote ? [{ role: 'user', content: 'Write a note.' }] : messages };
}

/** The largest distance of a token's advantage from its turn's, once the batch's average and the server's are undone. */
function largestError({ group, credit }: Sample, { data }: Received, sampled: number[][]): number {
  const total = sum(group.rollouts.flatMap(turnsOf).map(({ tokens }) => tokens));
  const credits = credit.flat();
  const episodes = group.rollouts.flatMap((rollout) => rollout.episodes);
  assert.equal(data.length, episodes.length, 'each episode is a sequence');
  const errors = episodes.flatMap(({ turns }, index) => {
    const { advantages, target_tokens: targets } = data[index].loss_fn_inputs;
    const expected = targets.data.map(() => 0);
    // Each reply is found by its sampled tokens, from the end, so the lab's own record of their places is not trusted.
    let end = expected.length;
    const own = credits.splice(0, turns.length);
    for (const [at, turn] of [...turns.entries()].reverse()) {
      const isAt = (start: number) => (reply: number[]) =>
        reply.length === turn.tokens && reply.every((token, k) => targets.data[start + k] === token);
      const start = range(end - turn.tokens + 1).findLast((place) => sampled.some(isAt(place)));
      assert.notEqual(start, undefined, 'the server got the tokens that it sampled');
      expected.fill(own[at].advantage, start, start! + turn.tokens);
      end = start!;
    }
    const scale = total / (expected.length * data.length);
    return expected.map((advantage, at) => Math.abs(advantages.data[at] * scale - advantage));
  });
  return Math.max(...errors);
}

const { values, positionals } = parseArgs({
  options: { 'base-url': { type: 'string' } },
  allowPositionals: true,
});
const options = adapterOptions.parse({ replyTokens: 4, scoreCutReplies: true });
using server = await serverOf(MODEL, options.rank, { baseUrl: values['base-url'] });
await using bridge = await openBridge(server);
await startBackend('wasm');

for (const [preset, changes] of Object.entries(METHODS)) {
  if (positionals.length > 0 && !positionals.includes(preset)) continue;
  const size = { 'batch.groups': 1, 'batch.rollouts': 4 };
  const config = pretrainedConfig(presetConfig(preset, {}, registry), { ...size, ...changes }, registry);
  const { adapter } = adapterRun({ config, history: [], samples: [] }, MODEL, options);
  const sampled: number[][] = [];
  const policy = new PretrainedPolicy(
    await Runner.load({ config }, { registry }),
    adapter,
    async (method, params) => {
      const result = await bridge.tinker(
        method,
        method === 'render' ? (shortened(params as never) as never) : params,
      );
      if (method === 'sample') sampled.push((result as { tokens: number[] }).tokens);
      return result;
    },
  );
  for await (const { checkpoint, metrics, samples } of updates(policy, adapter, () => 'all')) {
    const received = receivedBy(checkpoint.state!);
    const error = largestError(samples[0], received, sampled);
    const advantages = samples[0].credit.flat().map(({ advantage }) => advantage);
    console.log(
      `${preset}: ${config.credit.estimator} and ${config.loss.objective}, sent as ${received.loss_fn}; ` +
        `${received.data.length} sequences, ${advantages.length} turns, ${new Set(advantages).size} distinct advantages, ` +
        `${100 * metrics.truncatedShare}% cut; largest error ${error.toExponential(1)}; sampler gap ${metrics.optimisation!.samplerGap!.toFixed(4)}`,
    );
    assert.ok(new Set(advantages).size > 1 && error < 1e-5);
    assert.equal(metrics.truncatedShare > 0, config.truncation.rule === 't3');
    break;
  }
}
