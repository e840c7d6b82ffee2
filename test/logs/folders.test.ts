import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { turnsOf } from '../../src/core/rollout';
import { agent, lines, open, read, rewardsOf, user } from './logFiles';

test("prime-rl's folder counts each rollout once, and leaves evaluation out", async () => {
  const trace = (reward) => ({
    task: { data: { idx: 0 } },
    rewards: { correct: reward },
    nodes: [{ message: user('q') }, { message: agent('a'), sampled: true }],
  });
  const log = await read({
    'rollouts/step_3/train/all/traces.jsonl': [trace(1), trace(0)],
    'rollouts/step_3/train/effective/traces.jsonl': [trace(1)],
    'rollouts/step_3/eval/all/traces.jsonl': [trace(9)],
  });
  expect([rewardsOf(log), log.groups[0].step]).toEqual([[[1, 0]], 3]);
  expect(log.warnings.join()).toMatch(/1 of 3 records are evaluation.*1 file was passed over/);
});

test("SkyRL's dump has a reward for each turn, and its markers split them", async () => {
  const row = (score) => ({
    input_prompt: '<|im_start|>user\nq<|im_end|>\n<|im_start|>assistant\n',
    output_response:
      'look<|im_end|>\n<|im_start|>user\nseen<|im_end|>\n<|im_start|>assistant\ndone<|im_end|>',
    score,
    stop_reason: 'length',
  });
  const log = await read({
    'gsm8k.jsonl': [row([0.25, 1]), row(0)],
    'aggregated_results.jsonl': [{ mean: 1 }],
  });
  const [first] = log.groups[0].rollouts;
  expect([log.format, rewardsOf(log), first.episodes[0].stop]).toEqual(['skyrl', [[1.25, 0]], 'truncated']);
  expect(turnsOf(first)).toMatchObject([
    { action: 'look', reward: { outcome: 0.25 } },
    { observation: 'seen', action: 'done' },
  ]);
});

test('a Harbor trial with a reward and no trajectory still counts', async () => {
  const trajectory = {
    schema_version: 'ATIF-v1.5',
    agent: { name: 'a' },
    steps: [
      { source: 'user', message: 'q' },
      { source: 'agent', message: 'a' },
    ],
  };
  const log = await read({
    'job/sum__a/artifacts/trajectory.json': JSON.stringify(trajectory),
    'job/sum__a/verifier/reward.txt': '1',
    'job/sum__b/result.json': JSON.stringify({
      trial_name: 'sum__b',
      task_name: 'sum',
      verifier_result: { rewards: { reward: 0 } },
    }),
    'job/sum__b/verifier/reward.txt': '0',
    'job/sum__c/verifier/reward.txt': '0.5',
  });
  expect(rewardsOf(log)).toEqual([[1, 0, 0.5]]);
});

test('the advice for an unknown format works, with a path into a list', async () => {
  const files = { 'a.jsonl': [3, 5].map((value) => ({ jobs: ['x'], events: [{ value: 0 }, { value }] })) };
  await expect(read(files)).rejects.toThrow(/events\.-1\.value/);
  expect(rewardsOf(await read(files, { reward: { 'events.-1.value': 1 }, group: 'jobs.0' }))).toEqual([
    [3, 5],
  ]);
});

test('an open log holds none of its text', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const heap = () => (collect(), process.memoryUsage().heapUsed);
  const file = lines(
    range(20).map((reward) => ({ messages: [user('q'), agent(`${reward} `.repeat(20_000))], reward })),
  );
  const before = heap();
  const log = await open(Object.fromEntries(range(40).map((step) => [`${step}.jsonl`, file])));
  // The files have 40 MB of it.
  expect(heap() - before).toBeLessThan(8e6);
  expect(log.groups).toHaveLength(40);
});
