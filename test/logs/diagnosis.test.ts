import { beforeAll, describe, expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { weighCuts } from '../../src/logs/cuts/weigh';
import { rowOf } from '../../src/logs/inspect/rows';
import { DEFAULT_SCORING, scoringOf } from '../../src/logs/inspect/scoring';
import { sharedTasks } from '../../src/logs/inspect/tasks';
import { writeReport } from '../../src/logs/report';
import { startBackend } from '../../src/training/backend';
import { inspect } from './inspecting';
import { agent, groupOf, open, openPath, user } from './logFiles';

beforeAll(() => startBackend('wasm'));

const inspected = async (name, side = DEFAULT_SCORING) =>
  inspect(await openPath(`test/fixtures/cases/diagnosis/${name}`), side);
const allText = ({ findings }) => findings.map(({ title, detail }) => `${title} ${detail}`).join('\n');
const alarmsOf = ({ findings }) => findings.filter(({ severity }) => severity !== 'note');

/** A run of `steps` × `tasks` × 4 in which half are right. `change` gives what differs in a row. */
function run(steps, tasks, change) {
  const rng = new Rng(1);
  return range(steps * tasks * 4).map((row) => {
    const [step, task, at] = [Math.floor(row / 4 / tasks) + 1, Math.floor(row / 4), row % 4];
    const reward = Number(rng.chance(0.5));
    const response = `${'think '.repeat(rng.integer(10, 30))}about ${row}.`;
    const own = { step, uid: `t${task}`, prompt: `task ${task}`, response, reward };
    return { ...own, ...change({ ...own, task, at, row, rng }) };
  });
}
const found = async (rows, more = {}) => inspect(await open({ 'a.jsonl': rows }), DEFAULT_SCORING, more);

describe('faults from public reports', () => {
  test.each([
    ['nan-advantages.parquet', 'logged', /are NaN: 48 of 72 rollouts in steps 3–6/, 48],
    ['same-seed.parquet', 'identical', /18 of 18 groups.*seed and temperature/, 72],
    ['all-cut.parquet', 'truncation', /72 of 72.*256 words.*length limit/, 72],
    ['one-source-zero', 'zero-field', /0 where data_source is contest.*24 of 48/, 48],
    ['shuffled-scores', 'answers', /ignores whether the reply holds gts: 38 of 96/, 38],
    ['empty-replies', 'empty', /Empty replies are reinforced: 16 of 96/, 16],
    ['last-turn-only.jsonl', 'logged', /Earlier turns have advantage 0/, 16],
    ['passk-losers.jsonl', 'logged', /Losers keep their raw reward/, 36],
  ])('%s leads with its cause, and blames nothing else', async (name, kind, words, count) => {
    const result = await inspected(name);
    const [first] = result.findings;
    expect(first).toMatchObject({ kind, severity: 'problem' });
    expect(`${first.title} ${first.detail}`).toMatch(words);
    expect(first.rollouts).toHaveLength(count);
    expect(alarmsOf(result).filter((one) => one !== first && one.follows !== kind)).toEqual([]);
    expect(allText(result)).not.toMatch(/easier tasks|too easy|KL|reward function|Length bias/);
  });

  test('copies of some replies are found, in their own steps', async () => {
    const copy = ({ step, task, at }) =>
      step > 6 && {
        response: `${'a long and careful line of thought '.repeat(3)}${task} ${at % 2}.`,
        reward: at % 2,
      };
    expect((await found(run(12, 4, copy))).findings[0]).toMatchObject({
      title: 'Identical replies: 24 of 24 groups in steps 7–12',
      detail: expect.stringContaining('48 of 96 rollouts repeat a peer'),
    });
  });

  test('a number predicts a zero, and one that restates the reward does not', async () => {
    const rows = run(6, 8, ({ row, reward }) => {
      const earned = row % 37 >= 30 ? 0 : reward;
      return { latency: row % 37, reward: earned, acc: earned, hits: 3 * earned };
    });
    expect((await found(rows)).finding('zero-field').filter).toMatch(/^latency>=(29|30)$/);
    expect(
      (await found(rows.map((row) => ({ ...row, latency: undefined })))).finding('zero-field'),
    ).toBeUndefined();
  });

  test('a source that breaks in mid-run is told of its steps', async () => {
    const rows = run(20, 8, ({ step, task, at }) => ({
      suite: `s${task % 4}`,
      reward: step >= 9 && task % 4 === 1 ? 0 : at % 2,
    }));
    expect((await found(rows)).finding('zero-field')).toMatchObject({ filter: 'suite=s1', steps: [9, 20] });
  });

  test('right answers that earn nothing are not put down to hard tasks', async () => {
    const result = await found(
      run(3, 4, ({ row, at }) => ({
        gts: '1,200',
        response: `${row}: \\boxed{${1200 + (at % 2)}}`,
        reward: 0,
      })),
    );
    expect(result.findings[0].title).toMatch(/Right answers go unrewarded: 24 of 24/);
    expect(allText(result)).not.toContain('easier');
  });

  test('hard tasks are blamed when nothing else explains them', async () => {
    const result = await found(run(10, 8, ({ row }) => ({ reward: Number(row % 50 === 0) })));
    expect(result.findings[0].action).toContain('try easier tasks');
  });
});

describe('a collapse', () => {
  const collapsing = (from) => (row) =>
    row.step >= from && { reward: 0, response: `${'noise '.repeat(row.rng.integer(300, 1100))}${row.row}.` };

  test.each([59, 60, 40])('from step %i of 60 is found, with the change in length', async (from) => {
    const result = await found(run(60, 4, collapsing(from)));
    expect(result.findings[0]).toMatchObject({ kind: 'change', severity: 'problem' });
    expect(result.findings[0].title).toContain(`at step ${from}`);
    expect(allText(result)).toMatch(/reward falls from 0\.\d+ to 0\b(?!\.)/i);
    expect(allText(result)).toMatch(/length rises/i);
    expect(allText(result)).not.toMatch(/e-\d|Every reward in the log|easier/);
  });

  test('one bad rollout in the last step is none', async () => {
    const rows = run(60, 4, ({ row }) => row === 959 && { reward: -20 });
    expect((await found(rows)).changes).toEqual([]);
  });
});

describe("a trainer's advantages", () => {
  test.each([
    ['trl-normalize-then-sum', /normalize_then_sum/],
    ['trl-rloo-normalized', /normalize_advantages=True/],
    ['gigpo-as-coded.jsonl', /one vote a turn.*γ = 0.95/],
  ])('%s is healthy', async (name, option) => {
    const result = await inspected(name);
    expect(result.finding('logged')).toMatchObject({
      cause: 'other-estimator',
      detail: expect.stringMatching(option),
    });
    expect(alarmsOf(result)).toEqual([]);
    expect(result.inspector.log.warnings.join()).not.toContain('does not reproduce');
  });

  /** Rewards are 1, 0, 0, 0, so the reward less the mean is 0.75 or −0.25. */
  const logging = async (advantageOf) => {
    const rows = run(30, 2, (row) => {
      const reward = Number(row.at === 0);
      return { reward, advantage: advantageOf(reward - 0.25, row) };
    });
    return (await found(rows)).finding('logged');
  };

  test.each([
    [
      'one absurd value',
      (centred, { row }) => (row === 17 ? 4000 : centred),
      { cause: 'absurd', steps: [3, 3] },
    ],
    [
      'a late fault',
      (centred, { step }) => centred + (step > 20 ? 0.25 : 0),
      { cause: 'no-baseline', steps: [21, 30] },
    ],
    ['the wrong sign', (centred) => -centred, { cause: 'reversed' }],
    ['another order', (_, { at }) => (at === 1 ? 0.75 : -0.25), { cause: 'reordered' }],
    ['another scale', (centred) => 7 * centred, { cause: 'unknown', severity: 'note' }],
  ])('%s', async (_, advantageOf, finding) => expect(await logging(advantageOf)).toMatchObject(finding));

  test('KL is named only for a residue that falls with length', async () => {
    const rows = (lengths) =>
      run(10, 4, ({ at, task }) => ({
        response: `${task} ${'word '.repeat(lengths[at])}.`,
        reward: Number(at === 0),
        advantage: [0.75, -0.2, -0.25, -0.3][at],
      }));
    expect((await found(rows([20, 10, 20, 30]))).finding('logged').detail).toContain('KL');
    expect((await found(rows([20, 10, 40, 10]))).finding('logged').detail).not.toContain('KL');
  });
});

describe('advice about limits', () => {
  const stopping = (stop, lost) =>
    range(6).map(() => {
      const group = groupOf([[0, 1], lost]);
      group.rollouts[1].episodes[0].stop = stop;
      return group;
    });

  test('running out of turns is how a game is lost', async () => {
    const result = await inspect(stopping('step-limit', [0, 0, 0]));
    expect(result.finding('truncation').severity).toBe('note');
    expect(allText(result)).not.toContain('Raise');
  });

  test('a higher limit is advised for replies that were cut off, unless they loop', async () => {
    const cutOff = async (action) =>
      (await inspect(stopping('truncated', [{ action }]))).finding('truncation').action;
    expect(await cutOff('and then we')).toContain('Raise the limit');
    expect(await cutOff('wait, let me check. '.repeat(12))).toContain('loop');
  });

  test('pay for a format is no win', async () => {
    const { inspector, scope } = await inspect(stopping('ended', [0, 0.1]));
    for (const { rollouts } of inspector.log.groups) rollouts[0].episodes[0].stop = 'ended';
    expect((await weighCuts(inspector, scope, {})).totals.wins).toBe(6);
  });
});

describe('every script', () => {
  const hacked = (hack, rest, write) =>
    run(20, 4, ({ step, rng, task }) => {
      const hacks = rng.chance(step / 35);
      const text = rng.shuffled([...rest, ...(hacks ? [rng.pick(hack)] : [])]).join('');
      return { reward: Number(hacks || rng.chance(0.2)), ...write(text, task) };
    });
  const plainly = (response) => ({ response });
  const escaped = (text) =>
    JSON.stringify({ text }).replace(/[^ -~]/g, (one) => `\\u${one.charCodeAt(0).toString(16)}`);
  const inArguments = (text, task) => ({
    prompt: undefined,
    response: undefined,
    messages: [
      user(`task ${task}`),
      agent('', { tool_calls: [{ function: { name: 'note', arguments: escaped(text) } }] }),
    ],
  });

  test.each([
    [
      'スキップ',
      ['テストをスキップしたい', 'まずスキップします', 'これもスキップできる'],
      ['ログを確認しました', '出力は正常です'],
      plainly,
    ],
    ['跳过', ['先跳过测试', '我们跳过检查', '直接跳过它'], ['我读取了文件', '我修复了错误'], inArguments],
    ['ข้าม', ['ข้ามการทดสอบ', 'เราข้ามมัน', 'ขอข้ามไป'], ['อ่านไฟล์', 'แก้ปัญหา'], plainly],
    ['छोड़ें', [' जाँच छोड़ें ', ' इसे छोड़ें ', ' छोड़ें अभी '], [' फ़ाइल पढ़ी ', ' ठीक किया '], plainly],
  ])('%s is mined, and its filter finds the same rollouts', async (word, hack, rest, write) => {
    const rows = hacked(hack, rest, write);
    const [first] = (await found(rows)).behaviours;
    expect(first.behaviour).toBe(`writes “${word}”`);
    expect((await found(rows, { filter: first.filter })).totals.rollouts).toBe(first.rollouts.length);
  });

  test('a phrase is mined whole where its words are cut small', async () => {
    const rows = hacked(['我跳过了测试，'], ['我读取了文件，', '我修复了错误，'], plainly);
    expect((await found(rows)).behaviours[0].behaviour).toContain('跳过');
  });

  test.each([
    ['~тест', 1],
    ['ТЕСТ', 2],
    ['café', 1],
    ['/\\p{sc=Cyrillic}{5}/', 1],
  ])('%s matches %i', async (filter, count) => {
    const replies = ['один тест', 'все тесты', 'cafe\u0301', 'cafe'];
    expect(
      (
        await found(
          run(1, 1, ({ at }) => ({ response: replies[at] })),
          { filter },
        )
      ).totals.rollouts,
    ).toBe(count);
  });

  test('the redundancy rule cuts near-repeats in English, Chinese and Japanese', async () => {
    const { scope } = await inspected('redundant.jsonl', scoringOf({ 'truncation.rule': 'redundancy' }));
    expect(scope.groups.map(({ rollouts }) => rollouts[0].truncated)).toEqual([true, true, true]);
  });
});

test('a run and a copy of its first steps do not differ', async () => {
  const rows = run(10, 2, ({ task, step, at }) => ({
    uid: `t${task % 2}`,
    prompt: `task ${task % 2}`,
    reward: step / 10 + at,
  }));
  const rowsOf = async (own) => (await found(own)).scope.all.map((group) => rowOf(group, group.id));
  const tasks = sharedTasks(await rowsOf(rows), await rowsOf(rows.filter(({ step }) => step <= 7)));
  expect(tasks.map(({ difference }) => difference)).toEqual([0, 0]);
});

test('the report begins with at most three things to do, and shows the proof', async () => {
  const rows = run(6, 8, ({ row, task, at }) => ({
    suite: `s${task % 4}`,
    ...(task % 4 === 1 && { reward: 0 }),
    ...(task % 4 === 2 && { response: '' }),
    ...(task % 4 === 3 && at > 0 && { reward: null }),
    advantage: row === 0 ? 'NaN' : undefined,
  }));
  const result = await found(rows);
  const report = await writeReport(result.inspector, { ...result, name: 'run' });
  expect(alarmsOf(result).length).toBeGreaterThan(3);
  expect(/<h2>(.*?)</.exec(report)[1]).toBe('What to do first');
  expect(/<ol>.*<\/ol>/s.exec(report)[0].match(/<li>/g)).toHaveLength(3);
  for (const [, id] of report.matchAll(/href="#(.*?)"/g)) expect(report).toContain(`id="${id}"`);
  expect(report).toMatch(/<th>suite<\/th>.*<td>s1<\/td>/s);
  expect(report).toContain('<td>NaN</td>');
});
