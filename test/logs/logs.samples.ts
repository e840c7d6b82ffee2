import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { mean } from '../../src/core/math';
import { isFlat, turnsOf } from '../../src/core/rollout';
import { writeRolloutLines } from '../../src/logs/read/formats/own';
import { startBackend } from '../../src/training/backend';
import { inspect } from './inspecting';
import { openPath, read, rewardsOf } from './logFiles';
import { bothWays } from './skimming';

beforeAll(() => startBackend('wasm'));

const folder = join(process.env.SAMPLES ?? 'samples', 'traces');
const open = (...paths) =>
  read(Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path))])));

test.each([
  ['verl/gsm8k-step1-singletons.jsonl', 'verl', 128, 128, 1, 0.015625, 0, 0],
  ['verifiers/wordle-gpt-4.1-mini.results.jsonl', 'verifiers', 15, 5, 3, 1.199119, 0, 0],
  ['verifiers/math-python-gpt-4.1-mini.results.jsonl', 'verifiers', 15, 5, 3, 0.933333, 4, 0],
  ['tau-bench/gpt-4o-airline-a.json', 'tau-bench', 16, 4, 4, 0.375, 2, 0],
  ['tau2-bench/telecom-gpt-4o-1trial.json', 'tau2-bench', 6, 6, 1, 0.5, 0, 0],
  ['openai-chat/eval-protocol-logs.jsonl', 'chat', 127, 26, undefined, 0.758621, 21, 40],
])('%s', async (path, format, records, groups, size, reward, flat, unscored) => {
  const log = await open(path);
  const rewards = rewardsOf(log).flat();
  expect(log.format).toBe(format);
  expect(log.warnings.join()).not.toContain('skipped');
  expect(rewards).toHaveLength(records);
  expect(log.groups).toHaveLength(groups);
  if (size) for (const group of log.groups) expect(group.rollouts).toHaveLength(size);
  expect(rewards.filter((one) => one === null)).toHaveLength(unscored);
  expect(mean(rewards.filter((one) => one !== null))).toBeCloseTo(reward, 6);
  expect(log.groups.filter(isFlat)).toHaveLength(flat);

  const again = await read({
    'export.jsonl': log.groups.flatMap((group) => writeRolloutLines(group)).join(''),
  });
  expect(again.groups).toEqual(log.groups);
});

test('the chat log has 67 rollouts with no agent turn, and one group with no score', async () => {
  const log = await open('openai-chat/eval-protocol-logs.jsonl');
  const rollouts = log.groups.flatMap((group) => group.rollouts);
  expect(rollouts.filter((rollout) => turnsOf(rollout).every((turn) => turn.masked))).toHaveLength(67);
  expect(rewardsOf(log).filter((rewards) => rewards.every((reward) => reward === null))).toHaveLength(1);
});

test('each ATIF file has a turn for each agent step, and the continuation joins its trial', async () => {
  const paths = readdirSync(join(folder, 'atif/fixtures')).map((name) => `atif/fixtures/${name}`);
  const own = [];
  for (const path of paths) {
    const { steps } = JSON.parse(readFileSync(join(folder, path), 'utf8'));
    const spoken = steps.filter((step) => step.source === 'agent');
    const log = await open(path);
    expect(rewardsOf(log)).toEqual([[null]]);
    expect(turnsOf(log.groups[0].rollouts[0]).map((turn) => turn.masked ?? false)).toEqual(
      spoken.map((step) => step.is_copied_context ?? false),
    );
    own.push([steps.length, spoken.length]);
  }
  expect(own.map(([steps]) => steps)).toEqual([6, 8, 5]);
  const { groups } = await open(...paths);
  expect(groups.map((group) => turnsOf(group.rollouts[0]).length)).toEqual([
    own[0][1],
    own[1][1] + own[2][1],
  ]);
});

test.each([
  ['inspect-ai/popularity.eval', { rollouts: 100, groups: 100, turns: 100 }, 0.63],
  ['nemo-gym/workplace_assistant.jsonl', { rollouts: 5, groups: 5, turns: 13 }, 0.8],
  ['agent-lightning/archive.jsonl', { rollouts: 5, groups: 5, turns: 5 }, 0.4],
  ['atropos/humor_3.jsonl', { rollouts: 4, groups: 2 }, 0.6439],
  ['swe-agent/pydicom__pydicom-1458.traj', { rollouts: 1, groups: 1, turns: 12 }, null],
  ['rllm/frozenlake-20.json', { rollouts: 20, turns: 125 }, null],
])('%s', async (path, counts, reward) => {
  const { totals } = await inspect(await openPath(join(folder, path)));
  expect(totals).toMatchObject({ ...counts, reward: reward === null ? null : expect.closeTo(reward, 4) });
});

test('every real line gives the same numbers when it is skimmed', () => {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.jsonl'),
  );
  expect(paths.length).toBeGreaterThan(5);
  for (const path of paths) {
    const { skimmed, whole } = bothWays(readFileSync(join(folder, path), 'utf8').trim().split('\n'));
    expect(skimmed, path).toEqual(whole);
  }
});
