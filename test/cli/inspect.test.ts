import { BUILT_IN } from '../../src/training/registry';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { afterAll, expect, test } from 'vitest';
import { inspectCommand } from '../../src/cli/commands/inspect';
import { printedBy } from './run';
import { csvText, rolloutLines, turnTable } from '../../src/logs/inspect/exports';
import { Inspector } from '../../src/logs/inspect/inspector';
import { DEFAULT_SCORING } from '../../src/logs/inspect/scoring';
import { joined } from '../logs/inspecting';
import { agent, lines, open, user } from '../logs/logFiles';

const folder = mkdtempSync(join(tmpdir(), 'inspect-'));
afterAll(() => rmSync(folder, { recursive: true }));

const row = (reward, ...replies) => ({
  messages: [user('q'), ...replies.map((text) => agent(text))],
  reward,
  bonus: 1,
  task: 't\u001b[2J',
});
writeFileSync(join(folder, '10.jsonl'), lines([row(1, 'a'), row(1, 'b')]));
writeFileSync(
  join(folder, '2.jsonl'),
  `${lines([row(1, 'a', 'b'), row(0, 'c'), row(null, 'd'), row(5)])}{"torn`,
);
writeFileSync(join(folder, 'model.bin'), 'not a log');

const inspect = (...args) => printedBy(inspectCommand(BUILT_IN), args);

test('a folder gives its steps in order, with one advantage per agent turn', async () => {
  const { format, warnings, groups } = JSON.parse(await inspect(folder, '--json'));
  const near = (value) => expect.closeTo(value, 5);
  expect(format).toBe('chat');
  expect(warnings[0]).toMatch(/2.jsonl, line 5: skipped, as it is cut off/);
  expect(groups).toMatchObject([
    {
      step: 2,
      flat: false,
      rollouts: [
        { reward: 1, advantages: [near(0.707106), near(0.707106)] },
        { reward: 0, advantages: [near(-0.707106)] },
        { reward: null, advantages: [0] },
        { reward: 5, advantages: [] },
      ],
    },
    { step: 10, flat: true },
  ]);
});

test('picked fields and an estimator apply', async () => {
  const flags = ['--reward', 'reward=2', '--reward', 'bonus', '--estimator', 'rloo', '--json'];
  const [{ rollouts }] = JSON.parse(await inspect(join(folder, '2.jsonl'), ...flags)).groups;
  expect(rollouts.slice(0, 3)).toEqual([
    { reward: 3, advantages: [expect.closeTo(2), expect.closeTo(2)] },
    { reward: 1, advantages: [expect.closeTo(-1)] },
    { reward: 1, advantages: [expect.closeTo(-1)] },
  ]);
});

test("the table names the findings, and passes on none of the log's control characters", async () => {
  const table = await inspect(folder, '--group', 'task');
  expect(table).toContain('Flat rewards: 1 of 2 groups');
  expect(table).not.toContain('\u001b');
});

test('mistakes are named', async () => {
  await expect(inspect(join(folder, 'absent'))).rejects.toThrow(/no such file/);
  await expect(inspect(folder, '--estimator', 'best')).rejects.toThrow(/must be one of cod/);
  await expect(inspect(folder, '--set', 'truncation.rule=t3')).rejects.toThrow(/no progress signals/);
});

test('--summary, --filter, --out, --report and --fail-on hand a run on', async () => {
  const [table, report] = ['turns.parquet', 'report.html'].map((name) =>
    join(mkdtempSync(join(folder, '..', 'out-')), name),
  );
  const flags = ['--summary', '--json', '--filter', 'step=2', '--out', table, '--report', report];
  const printed = JSON.parse(await inspect(folder, ...flags, '--fail-on', 'warning'));
  expect(process.exitCode).toBe(2);
  process.exitCode = 0;
  expect(printed).not.toHaveProperty('groups');
  expect(printed.counts).toEqual({ rollouts: 4, groups: 1, turns: 4, meanReward: 2 });
  expect(printed.warnings.join()).toMatch(/1 file was passed over.*model.bin/);
  const turns = await parquetReadObjects({ file: await asyncBufferFromFile(table) });
  expect(turns.slice(0, 3)).toMatchObject(
    [
      ['a', 0.7071],
      ['b', 0.7071],
      ['c', -0.7071],
    ].map(([action, advantage]) => ({
      step: 2,
      action,
      advantage: expect.closeTo(advantage, 4),
      'log.bonus': 1,
    })),
  );
  expect(readFileSync(report, 'utf8')).toContain('Unscored: 1 of 4 rollouts');
  for (const path of [table, report]) rmSync(dirname(path), { recursive: true });

  await inspect(folder, '--fail-on', 'problem', '--filter', 'step=2');
  expect(process.exitCode).toBe(0);
  expect(await inspect(folder)).toMatch(/step +rollouts +reward.*\n.*2 +4 +2 /);
});

test("Inspect's own outputs, saved beside their log, are not read as more of it", async () => {
  const own = mkdtempSync(join(tmpdir(), 'inspect-'));
  const text = lines([row(1, 'a'), row(0, 'b')]);
  writeFileSync(join(own, 'log.jsonl'), text);
  const printed = await inspect(own, '--json', '--out', join(own, 'turns.parquet'));
  writeFileSync(join(own, 'findings.json'), printed);
  const [inspector, question] = [new Inspector(await open({ text })), { side: DEFAULT_SCORING }];
  writeFileSync(join(own, 'rollouts.jsonl'), await joined(rolloutLines(inspector, question)));
  writeFileSync(join(own, 'turns.csv'), await joined(csvText(await turnTable(inspector, question))));
  const again = JSON.parse(await inspect(own, '--json'));
  rmSync(own, { recursive: true });
  expect(again.counts).toEqual({ rollouts: 2, groups: 1, turns: 2, meanReward: 0.5 });
});

test('a doubt comes first with its flags, and means by step come with the lines that log rollouts', async () => {
  const cases = 'test/fixtures/cases/reading';
  expect(await inspect(`${cases}/shards`)).toMatch(/in doubt: .*shards of one run.\n.*--files apart/);
  expect(await inspect(`${cases}/shards`, '--files', 'apart')).toContain('24 rollouts in 6 groups');
  expect(await inspect(`${cases}/trainer_state.json`)).toMatch(
    /0.6 to 0.05 at step 12.*log_completions=True/s,
  );
  await expect(inspect(`${cases}/step-means.csv`, '--cuts')).rejects.toThrow('--cuts needs rollouts');
});
