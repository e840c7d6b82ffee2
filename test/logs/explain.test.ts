import { beforeAll, describe, expect, test } from 'vitest';
import { changesIn } from '../../src/logs/diagnose/changes';
import { splitSeries } from '../../src/logs/diagnose/splits';
import { rolloutLines } from '../../src/logs/inspect/exports';
import { rowOf } from '../../src/logs/inspect/rows';
import { DEFAULT_SCORING, scoringOf } from '../../src/logs/inspect/scoring';
import { sharedTasks } from '../../src/logs/inspect/tasks';
import { writeReport } from '../../src/logs/report';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { startBackend } from '../../src/training/backend';
import { digitsFor } from '../../src/ui/components/credit/digits';
import { agent, open, openPath, user } from './logFiles';
import { inspect, joined, rounded } from './inspecting';

beforeAll(() => startBackend('wasm'));

const call = (name, path) =>
  agent('', { tool_calls: [{ function: { name, arguments: JSON.stringify({ path }) } }] });
const row = (step, repo, reward, name, path, reply) => ({
  step,
  task_id: `fix ${repo}`,
  repo,
  reward,
  cost: 10 * reward + step,
  messages: [user('Fix it.'), call(name, path), { role: 'tool', content: reply }, agent('Done.')],
});
const ROWS = [
  row(1, 'web', 1.37, 'edit', 'conftest.py', '<script>ok</script>'),
  row(1, 'web', 0, 'run_tests', 'a.py', 'Time out'),
  row(2, 'db', 0.25, 'run_tests', 'b.py', 'timeout'),
  row(2, 'db', 1, 'edit', 'c.py', 'conftest is unchanged'),
];
const log = () => open({ 'a.jsonl': ROWS });

describe('the filter', () => {
  const rewardsUnder = async (filter) =>
    (await inspect(await log(), DEFAULT_SCORING, { filter })).scope.matching.flatMap(({ rollouts }) =>
      rollouts.map(({ reward }) => reward),
    );

  test.each([
    ['CONFTEST', [1.37, 1]],
    ['action:conftest', [1.37]],
    ['-tool:run_tests', [1.37, 1]],
    ['tool:run', []],
    ['reply:/time ?out/', [0, 0.25]],
    ['“time out”', [0]],
    ['Repo=WEB reward < 1', [0]],
    ['repo!=web -conftest step>=2', [0.25]],
    ['task="fix db"', [0.25, 1]],
    ['a.py', [0]],
  ])('%s', async (filter, rewards) => expect(await rewardsUnder(filter)).toEqual(rewards));

  test.each([
    ['rep=web', /no field "rep".*repo/],
    ['reward>high', /needs a number/],
    ['/(/', /Invalid regular expression/],
    ['"open', /do not close/],
  ])('%s is refused', (filter, cause) => expect(rewardsUnder(filter)).rejects.toThrow(cause));

  test('a search becomes a behaviour, and its hits have their turns', async () => {
    const { inspector, scope, question } = await inspect(
      await log(),
      scoringOf({ 'credit.estimator': 'dr-grpo' }),
      { filter: 'conftest' },
    );
    const { share, advantage, curve } = inspector.searched(scope, question);
    // The mean of 1.37 − 0.685 and 1 − 0.625.
    expect([share, rounded(advantage), curve.map(({ step }) => step)]).toEqual([0.5, 0.53, [1, 2]]);
    const [, group] = await inspector.log.withText([0, 1]);
    expect(await inspector.matcher.hits('conftest', group)).toEqual({ cells: [[1, 0]], words: ['conftest'] });
  });
});

test('any field is charted, split by another', async () => {
  const { scope } = await inspect(await log());
  expect(splitSeries(scope.matching, 'cost', 'repo')).toMatchObject([
    { name: 'repo: db', points: [{ step: 2, value: 8.25 }] },
    { name: 'repo: web', points: [{ step: 1, value: expect.closeTo(7.85) }] },
  ]);
});

test('two runs meet on the tasks that both have', async () => {
  const rowsOf = async (rows) =>
    (await inspect(await open({ 'a.jsonl': rows }))).scope.all.map((group) => rowOf(group, group.id));
  const other = [row(7, 'db', 1, 'edit', '', ''), row(7, 'cli', 1, 'edit', '', '')];
  expect(sharedTasks(await rowsOf(ROWS), await rowsOf(other))).toMatchObject([
    { task: 'fix db', rewards: [0.625, 1], difference: 0.375 },
  ]);
});

test('an export opens to the same numbers and diagnosis, with its edits and its scoring', async () => {
  const original = await log();
  const edits = {
    [original.keys[0]]: { 0: { rewards: { 1: 5 } } },
    [original.keys[1]]: { 1: { cuts: { 0: 0 } } },
  };
  const before = await inspect(original, scoringOf({ 'credit.normalisation': 'art' }), { edits });
  const reopened = await open({ 'b.jsonl': await joined(rolloutLines(before.inspector, before.question)) });
  const after = await inspect(reopened, (await inspect(reopened)).inspector.contents().exported);
  expect(after.scope.all[0].rollouts.map(({ reward, advantage }) => [reward, rounded(advantage)])).toEqual([
    [5, 1],
    [0, -1],
  ]);
  expect([after.credits, after.summary, after.findings]).toEqual([
    before.credits,
    before.summary,
    before.findings,
  ]);

  const asLogged = await joined(rolloutLines(before.inspector, { side: 'logged', edits }));
  expect((await inspect(await open({ 'c.jsonl': asLogged }), before.question.side)).credits).toEqual(
    before.credits,
  );
});

test("a log's text stays text in the report", async () => {
  const found = await inspect(await log(), DEFAULT_SCORING, { filter: 'conftest' });
  const report = await writeReport(found.inspector, { ...found, name: '<b>night</b>' });
  expect(report).toContain('<mark>conftest</mark>');
  expect(report).toMatch(/&(lt|#60);script/);
  expect(report).not.toMatch(/<script|<b>night/);
});

describe('changes', () => {
  const stepsOf = (valueAt, steps = 100) => {
    const rng = new Rng(1);
    const points = range(steps).map((step) => ({
      step,
      value: valueAt(step) + 0.03 * rng.normal(),
      count: 64,
      groups: 8,
    }));
    return changesIn('reward', { points, spread: 0.5 }, -1);
  };

  test('a fall is placed at its step', () => {
    expect(stepsOf((step) => (step < 40 ? 0.8 : 0.4))).toMatchObject([
      { step: 40, before: expect.closeTo(0.8, 1), after: expect.closeTo(0.4, 1), isBad: true },
    ]);
  });

  test.each([
    [655, 25],
    [655, 301],
    [3000, 1203],
    [3000, 2990],
  ])('in a run of %i steps, a fall at %i is placed exactly', (steps, fall) => {
    expect(stepsOf((step) => (step < fall ? 0.6 : 0.3), steps).map(({ step }) => step)).toEqual([fall]);
  });

  test('steady learning is none, and a steady decline is one', () => {
    expect(stepsOf((step) => 0.9 - 0.7 * Math.exp(-step / 25))).toEqual([]);
    expect(stepsOf((step) => 0.8 - step / 250)).toMatchObject([{ isBad: true, until: 99 }]);
  });

  test('a finding that holds for a stretch is not averaged away, and findings follow the chosen steps', async () => {
    const rows = range(60).flatMap((step) =>
      range(8).flatMap((task) =>
        [0, step < 52 ? 1 : 0].map((reward) => ({
          step,
          task_id: task,
          prompt: 'q',
          completion: 'a',
          reward,
        })),
      ),
    );
    const whole = await open({ 'a.jsonl': rows });
    expect((await inspect(whole)).finding('flat')).toMatchObject({ severity: 'problem', steps: [52, 59] });
    expect((await inspect(whole, DEFAULT_SCORING, { steps: [0, 50] })).findings).toEqual([]);
  });
});

test("the real sample's exploit is found unprompted, and its trainer reads as healthy", async () => {
  const { behaviours, finding } = await inspect(await openPath('public/samples/reward-hack.jsonl.gz'));
  expect(behaviours[0].behaviour).toMatch(/approximately|roughly|about|around/);
  expect(finding('reinforced').title).toContain(behaviours[0].behaviour);
  expect(finding('logged').severity).toBe('note');
});

test('a formula has the digits that checking it takes', () => {
  const quotient = [['reward', '−', 'baseline'], '/', 'scale'];
  expect(digitsFor(quotient, { reward: 1, baseline: 0.5, scale: 0.5 })).toBe(3);
  // 0.000307 / 0.0003 = 1.023, where five digits would give 0.00031 / 0.0003 = 1.033.
  expect(digitsFor(quotient, { reward: 1, baseline: 0.999693, scale: 0.0003 })).toBe(6);
});
