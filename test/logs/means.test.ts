import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { insightOfMeans } from '../../src/logs/inspect/means';
import { writeMeansReport } from '../../src/logs/report/means';
import { open, openPath, rewardsOf } from './logFiles';

const titlesOf = ({ means }) =>
  insightOfMeans(means).findings.map(({ severity, title }) => `${severity}: ${title}`);
const FALL = 'problem: Reward falls from 0.6 to 0.05 at step 12';
const steps = (rowOf) => range(20).flatMap((at) => rowOf(at + 1, at < 11 ? 0.6 : 0.05));

test("trainer_state.json gives its fall, what moves with it, and TRL's lines", async () => {
  const log = await openPath('test/fixtures/cases/reading/trainer_state.json');
  expect([log.groups, titlesOf(log)]).toEqual([[], [FALL]]);
  const report = writeMeansReport('run', insightOfMeans(log.means), log.warnings);
  expect(report).toMatch(/kl rises from 0.01 to 2.*<svg.*log_completions=True/s);
  expect(report).not.toContain('rollout_data_dir');
});

test('steps that are logged twice count once, and a picked reward makes no rollouts of them', async () => {
  const log = await openPath('test/fixtures/cases/reading/step-means.csv', { reward: { reward: 1 } });
  expect([log.means.curves[0].points.length, titlesOf(log)]).toEqual([12, []]);
  expect(log.warnings).toEqual([expect.stringContaining('restart')]);
});

test.each([
  [
    "verl's file logger",
    { a: steps((step, value) => ({ step, data: { 'critic/score/max': 1, 'critic/score/mean': value } })) },
  ],
  [
    'W&B',
    {
      'a.csv': Papa.unparse(
        steps((step, value) => ({
          Step: 3 * step,
          'train/global_step': step,
          'run - train/reward': value,
          'run - train/reward__MIN': 0,
        })),
      ),
    },
  ],
  [
    'TensorBoard',
    {
      'run-a-tag-train_reward.csv': Papa.unparse(
        steps((Step, Value) => ({ 'Wall time': 1e9 + Step, Step, Value })),
      ),
    },
  ],
  [
    'a row a measure',
    {
      a: steps((step, value) => [
        { step, tag: 'lr', value: 1e-6 },
        { step, tag: 'reward', value },
      ]),
    },
  ],
  [
    'evaluation between the steps',
    { a: steps((step, reward) => [{ step, reward }, ...(step % 2 ? [] : [{ step, eval_reward: 0.3 }])]) },
  ],
  [
    'checkpoints',
    Object.fromEntries(
      [10, 20].map((last) => [
        `checkpoint-${last}/trainer_state.json`,
        JSON.stringify({ log_history: steps((step, reward) => (step > last ? [] : { step, reward })) }),
      ]),
    ),
  ],
])('means from %s', async (_, files) => expect(titlesOf(await open(files))).toEqual([FALL]));

test('a noisy rise is learning, and NaN is named', async () => {
  const rng = new Rng(1);
  const rows = range(100).map((step) => ({
    step,
    reward: step / 100 + 0.2 * rng.next(),
    grad_norm: step < 90 ? 1 : 'NaN',
  }));
  expect(titlesOf(await open({ a: rows }))).toEqual([
    'problem: grad_norm is NaN or infinite, first at step 90',
  ]);
});

test('beside rollouts, means are passed over', async () => {
  const log = await open({
    'means.jsonl': steps((step, reward) => ({ step, reward })),
    'a.jsonl': [{ response: 'a', reward: 1 }],
  });
  expect([log.means, rewardsOf(log)]).toEqual([undefined, [[1]]]);
});
