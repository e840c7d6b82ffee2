/** What released versions stored must open, whole, for ever. Never rewrite these fixtures: add a migration. */
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../src/core/errors';
import { startBackend } from '../../src/training/backend';
import { configure } from '../../src/training/config/edit';
import { readLink } from '../../src/training/config/link';
import { limitOptions } from '../../src/policies/llm/limits';
import { DEFAULT_PROMPTS } from '../../src/policies/llm/prompts';
import { train, updates } from '../../src/training/loop';
import { playRemote } from '../../src/training/players/llm';
import { isFinished } from '../../src/training/players/llmRun';
import { LocalPolicy } from '../../src/training/players/local';
import { presetConfig } from '../../src/training/presets';
import { asStoredNow, withPlainSamples } from '../stored';
import { startServer } from '../llm/scriptedServer';
import { readRunFile, storedRun } from '../../src/training/runFile';
import links from '../fixtures/v1/links.json';

const text = readFileSync('test/fixtures/v1/run.json', 'utf8');
const file = JSON.parse(text);
/** All that the lab holds of a file, with its weights in the form that earlier versions wrote. */
async function held(stored) {
  const run = await readRunFile(stored);
  const plain = (weights) =>
    run.config.policy.kind === 'features'
      ? [...weights]
      : Buffer.from(weights.slice().buffer).toString('base64');
  return JSON.parse(
    JSON.stringify(storedRun(run), (_, value) => (value instanceof Float32Array ? plain(value) : value)),
  );
}
const resumed = (run, updates) =>
  train({ ...run, config: configure(run.config, { updates, 'evaluation.rollouts': 20 }) });

describe('version 1', () => {
  test.each(Object.entries(links))('the link %s means what it meant', (query, meaning) => {
    expect(readLink(query)).toMatchObject(meaning);
  });

  test('a run file opens with all that it held', async () => {
    expect(await held(text)).toMatchObject(asStoredNow(file));
  });

  test('a run file resumes', async () => {
    await startBackend('wasm');
    const run = await readRunFile(text);
    const { history, checkpoint } = await resumed(run, 3);
    expect(history.map(({ update }) => update)).toEqual([1, 2, 3]);
    expect([checkpoint.policy.steps, checkpoint.critic.steps]).toEqual([3, 3]);
  });
});

describe.each(readdirSync('test/fixtures/v2'))('version 2: %s', (name) => {
  const stored = readFileSync(`test/fixtures/v2/${name}`, 'utf8');

  test('opens with all that it held', async () => {
    expect(await held(stored)).toMatchObject(asStoredNow(JSON.parse(stored)));
  });

  test('resumes', async () => {
    await startBackend('wasm');
    const run = await readRunFile(stored);
    const { history } = await resumed(run, 2);
    expect(history.map(({ update }) => update)).toEqual([1, 2]);
  });
});

// The command wrote these, the adapter's against a stand-in. Only a log gives a turn `entropies`, so those were added.
test.each([
  ['tokens', ['"byToken"', '"entropies"']],
  ['module', ['"score"', '"prompting"', '"code":"//']],
  ['server', ['"address"']],
  ['adapter', ['"state":"tinker://', '"logprobs"', '"tokenTexts"']],
])('version 3: %s.json opens with all that it held', async (name, fields) => {
  const stored = readFileSync(`test/fixtures/v3/${name}.json`, 'utf8');
  for (const field of fields) expect(stored).toContain(field);
  expect(await held(stored)).toMatchObject(asStoredNow(JSON.parse(stored)));
});

describe.each(['language', 'small'])('version 4: %s.json', (name) => {
  const stored = readFileSync(`test/fixtures/v4/${name}.json`, 'utf8');
  const { samples, history, checkpoint } = withPlainSamples(JSON.parse(stored));

  test('opens with all that it held', async () => {
    expect(await held(stored)).toMatchObject({
      history,
      samples: samples.map(({ update, group, credit, origin }) => ({ update, group, credit, origin })),
    });
  });

  test('goes on as an unbroken run does', async () => {
    await startBackend('wasm');
    const run = await readRunFile(stored);
    const [again, unbroken] = [
      await resumed(run, checkpoint.update + 1),
      await resumed({ config: run.config }, checkpoint.update + 1),
    ];
    expect(again.checkpoint).toEqual(unbroken.checkpoint);
  });
});

describe('the release 48e53bc', () => {
  const frozen = (name) => readFileSync(`test/fixtures/48e53bc/${name}.json`, 'utf8');

  test.each(['run', 'llm'])('its file %s opens with all that it held', async (name) => {
    expect(await held(frozen(name))).toMatchObject(asStoredNow(JSON.parse(frozen(name))));
  });

  test('a run that it saved goes on as it went on there', async () => {
    await startBackend('wasm');
    const run = await readRunFile(frozen('run'));
    const { history } = await resumed(run, 6);
    expect(history.map(({ decisions }) => decisions)).toEqual([10, 19, 32, 42, 54, 66]);
    expect(history.map(({ rollouts }) => rollouts)).toEqual([4, 8, 12, 16, 20, 24]);
  });

  test("an LLM's run that it left unfinished goes on from the turn where it stopped", async () => {
    await startBackend('wasm');
    const server = await startServer(() => '<interact>123</interact>');
    onTestFinished(server.close);
    const policy = { provider: 'openai-compatible', baseUrl: server.url, model: 'scripted', key: '' };
    const job = { policy, prompts: DEFAULT_PROMPTS, limits: limitOptions.parse({}) };
    const { run } = await playRemote(await readRunFile(frozen('llm')), job, new AbortController().signal);
    expect([isFinished(run), run.spending.requests, server.chats.length]).toEqual([true, 8, 2]);
  });

  test.each(JSON.parse(frozen('rewards')))(
    '$preset gives its rewards and gradients: %#',
    async (released) => {
      await startBackend('wasm');
      const history = [];
      const config = presetConfig(released.preset, released.changes);
      for await (const { metrics } of updates(await LocalPolicy.open({ config }))) history.push(metrics);
      expect(history.map(({ reward }) => reward)).toEqual(released.rewards);
      expect(history.map(({ optimisation }) => optimisation.gradientNorm)).toEqual(released.gradientNorms);
      expect(history.at(-1).rollouts).toBe(released.rollouts);
    },
  );
});

describe('a run file that cannot be opened says why', () => {
  const { checkpoint, config } = file;
  test.each([
    [{ version: 99 }, /newer version/],
    [{ vocabulary: 2 }, /newer version/],
    [{ format: 'other' }, /not a run file/],
    [{ history: [{}] }, /damaged at history\.0\.update/],
    [
      { checkpoint: { ...checkpoint, base: { ...checkpoint.base, weights: [1] } } },
      /checkpoint\.base: has the wrong number of weights/,
    ],
    [{ config: { ...config, seed: -1 } }, /seed must be a whole number/],
    [{ config: { ...config, preset: 'mine' } }, /preset, "mine"/],
  ])('%#', async (change, message) => {
    await expect(readRunFile(JSON.stringify({ ...file, ...change }))).rejects.toThrow(message);
  });

  test('wherever it was cut short', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(text.length - 3), async (length) => {
        await expect(readRunFile(text.slice(0, length))).rejects.toThrow(InputError);
      }),
    ));
});
