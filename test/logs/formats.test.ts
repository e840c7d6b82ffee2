import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { turnsOf } from '../../src/core/rollout';
import { agent, firstTurns, read, rewardsOf, user } from './logFiles';

const columnsOf = (rows) =>
  Object.keys(rows[0]).map((name) => ({ name, data: rows.map((row) => row[name]) }));
const parquet = (rows) => parquetWriteBuffer({ columnData: columnsOf(rows) });

describe('verl', () => {
  const row = (input, score, more = {}) => ({ input, output: 'an answer', score, step: 1, ...more });

  test('groups by step and prompt, never by position', async () => {
    const log = await read({
      '1.jsonl': [row('a', 1), row('b', 0), row('a', '0.5'), row('b', 'True'), row('a', 0, { step: 2 })],
    });
    expect(log.format).toBe('verl');
    expect(rewardsOf(log)).toEqual([[1, 0.5], [0, 1], [0]]);
    expect(log.groups.map((group) => group.step)).toEqual([1, 1, 2]);
  });

  test("the v1 trainer's outputs join into one rollout, scored by the last", async () => {
    const rows = [
      ['p_x_0_10', 1],
      ['p_x_0_2', 5],
      ['p_x_1_0', 0],
      ['q_0_0', 3],
    ];
    const log = await read({
      '1.jsonl': rows.map(([uid, score]) => row('same', score, { uid, output: uid })),
    });
    expect(rewardsOf(log)).toEqual([[1, 0], [3]]);
    expect(firstTurns(log).map((turn) => turn.action)).toEqual(['p_x_0_2', 'p_x_0_10']);
  });

  test("adds DAPO's length penalty", async () => {
    expect(rewardsOf(await read({ a: [row('a', 1, { overlong_reward: -0.25 })] }))).toEqual([[0.75]]);
  });

  test.each([
    ['call\nuser\n<tool_response>4</tool_response>\nassistant\ndone', ['call', 'done']],
    ['call\nuser\n<tool_response>4</tool_response>', ['call']],
    ['callipython\n\n4assistant\n\ndone', ['call', 'done']],
    ['the table has\nuser\nas a column', ['the table has\nuser\nas a column']],
  ])('splits %j at role names, and says that it guessed', async (output, actions) => {
    const log = await read({ a: [row('q', 1, { output })] });
    expect(firstTurns(log).map((turn) => turn.action)).toEqual(actions);
    expect(log.warnings.join().includes('--one-turn')).toBe(actions[0] !== output);
  });
});

describe('TRL', () => {
  // (r − mean) / (sample std + 1e-4) for rewards 1 and 0.
  const WIN = 0.5 / (Math.SQRT1_2 + 1e-4);
  const row = (prompt, correct, advantage, more = {}) => ({
    step: 3n,
    prompt,
    completion: `${correct}`,
    correct,
    advantage,
    ...more,
  });

  test('reads parquet, and leaves out a column that is not a reward', async () => {
    const rows = [
      row('a', 1, WIN, { length: 5 }),
      row('a', 0, -WIN, { length: 90 }),
      row('b', 1, 0, { length: 7 }),
      row('b', 1, 0, { length: 9 }),
    ];
    const log = await read({ 'completions_00003.parquet': parquet(rows) });
    expect(log).toMatchObject({ format: 'trl', columns: { reward: { correct: 1 } } });
    expect(rewardsOf(log)).toEqual([
      [1, 0],
      [1, 1],
    ]);
    expect(log.groups[0].step).toBe(3);
    expect(firstTurns(log)[0].loggedAdvantage).toBeCloseTo(0.707007, 6);
  });

  test('tells neighbouring groups of one prompt apart by their advantages', async () => {
    const rows = [row('a', 1, WIN), row('a', 0, -WIN), row('a', 0, -WIN), row('a', 1, WIN)];
    expect(rewardsOf(await read({ 'a.parquet': parquet(rows) }))).toEqual([
      [1, 0],
      [0, 1],
    ]);
  });

  test('a batch logged again is shown once', async () => {
    const batch = (step) => parquet([row('a', 1, WIN, { step }), row('a', 0, -WIN, { step })]);
    const log = await read({ 'a.parquet': batch(1n), 'b.parquet': batch(2n) });
    expect(rewardsOf(log)).toEqual([[1, 0]]);
    expect(log.warnings[0]).toMatch(/logged again/);
  });

  test('a CSV export sums its reward columns, skipping blanks, and a row of blanks is unscored', async () => {
    const csv =
      'step,prompt,completion,x,y,advantage\r\n1,a,"two\nlines, quoted",0.5,0.5,0.707\r\n1,a,b,0,,-0.707\r\n1,a,c,NaN,,0\r\n';
    const log = await read({ 'table.csv': csv });
    expect(rewardsOf(log)).toEqual([[1, 0, null]]);
    expect(log.warnings).toEqual([expect.stringContaining('other weights reproduce')]);
    expect(firstTurns(log)[0].action).toBe('two\nlines, quoted');
    const semicolons =
      'My run\n\nStep;Prompt;Completion;x;Advantage\r\n1;a ;b, c, d;1,5;0,707\n1;a;e;0,5;-0,707\n';
    expect(rewardsOf(await read({ 'table.csv': semicolons }))).toEqual([[1.5, 0.5]]);
  });

  test('says when no sum gives the logged advantages, and checks picked weights against them', async () => {
    const rows = [
      [1, 0, 1],
      [0, 1, -1],
      [0.5, 0.5, 0],
      [0, 3, 0],
    ].map(([x, y, advantage]) => ({ step: 1, prompt: 'a', completion: '', x, y, advantage }));
    rows[3] = { ...rows[3], x: 0, y: 2.5 };
    expect((await read({ a: rows })).warnings[0]).toMatch(/does not reproduce/);
    const picked = await read({ a: rows }, { reward: { x: 4, y: 1 } });
    expect(rewardsOf(picked)).toEqual([[4, 1, 2.5, 2.5]]);
    expect(picked.warnings).toEqual([]);
  });
});

describe('verifiers', () => {
  const row = (question, reward, more) => ({
    prompt: [user(question)],
    completion: [agent('a')],
    reward,
    ...more,
  });

  test('groups by example_id, else by prompt, and never by id', async () => {
    expect(
      rewardsOf(await read({ a: [row('q', 1, { example_id: 0 }), row('q', 2, { example_id: 1 })] })),
    ).toEqual([[1], [2]]);
    expect(
      rewardsOf(await read({ a: [row('q', 1, { id: 0 }), row('r', 2, { id: 0 }), row('q', 3, { id: 1 })] })),
    ).toEqual([[1, 3], [2]]);
  });

  test("decodes tool calls, and gives a prompt's examples no turn", async () => {
    const call = JSON.stringify({ function: { name: 'python', arguments: '{"code": "1"}' } });
    const completion = [
      agent(null, { tool_calls: [call] }),
      { role: 'tool', content: '1', tool_calls: null },
      agent('<think>so</think> 1'),
    ];
    const log = await read({
      a: [{ prompt: [user('e'), agent('example'), user('q')], completion, reward: 1, is_truncated: true }],
    });
    expect(firstTurns(log)).toMatchObject([
      { action: 'python({"code": "1"})', reward: {} },
      { observation: '[tool] 1', reasoning: 'so', action: '1', reward: { outcome: 1 } },
    ]);
    expect(log.groups[0].rollouts[0].episodes[0].stop).toBe('truncated');
  });

  test('v1 weights its rewards, and reads masks and advantages', async () => {
    const nodes = [
      { message: user('q') },
      { message: agent('a'), sampled: true, mask: [false, true, true], advantages: [0, 0.5, 0.5] },
    ];
    const trace = { rewards: { x: { score: 1, weight: 0.5 }, y: { score: 2 } }, nodes };
    const episode = { task: { key: 't' }, group: { id: 'g' }, run: { work: { step: 7 } } };
    const log = await read({
      a: [
        { ...episode, traces: [trace, { ...trace, agent: { trainable: false } }] },
        { ...episode, traces: [] },
      ],
    });
    expect(log).toMatchObject({ format: 'verifiers-v1', groups: [{ id: 'g', step: 7 }] });
    expect(rewardsOf(log)).toEqual([[2.5, null]]);
    expect(firstTurns(log)).toMatchObject([{ tokens: 2, loggedAdvantage: 0.5 }]);
  });
});

describe('ART', () => {
  test('a line is a group, the step is in the name, and only sampled choices earn credit', async () => {
    const trajectory = (reward) => ({
      reward,
      messages_and_choices: [
        user('q'),
        agent('given'),
        user('go'),
        { finish_reason: 'stop', message: agent('mine') },
      ],
    });
    const log = await read({
      'train/0012.jsonl': [
        { trajectories: [trajectory(1), trajectory(0)] },
        { trajectories: [trajectory(2)] },
      ],
    });
    expect(rewardsOf(log)).toEqual([[1, 0], [2]]);
    expect(log.groups[0].step).toBe(12);
    expect(firstTurns(log).map((turn) => [turn.action, turn.masked])).toEqual([
      ['given', true],
      ['mine', undefined],
    ]);
  });

  test('reads ZSTD parquet with nested messages', async () => {
    const { readFileSync } = await import('node:fs');
    const log = await read({ '0003.parquet': readFileSync(new URL('art.parquet', import.meta.url)) });
    expect(log.format).toBe('art');
    expect(rewardsOf(log)).toEqual([[1, 0], [0.5]]);
    expect(firstTurns(log)).toMatchObject([{ observation: 'q', action: 'look({})' }]);
  });
});

test('tau-bench groups by task, and a crash is unscored', async () => {
  const record = (task_id, reward, traj = [user(`hi ${reward}`), agent('a')], info = {}) => ({
    task_id,
    reward,
    traj,
    info,
  });
  const file = JSON.stringify(
    [record(0, 1), record(1, 0), record(0, 0), record(1, 0, [], { error: 'boom' })],
    null,
    2,
  );
  expect(rewardsOf(await read({ 'a.json': file }))).toEqual([
    [1, 0],
    [0, null],
  ]);
});

test('tau2-bench masks the greeting, and reads a file or a folder', async () => {
  const messages = [
    agent('Hi!', { cost: 0, usage: null }),
    user('help'),
    agent('ok', { usage: { completion_tokens: 31 } }),
  ];
  const simulations = [
    { task_id: 't', termination_reason: 'user_stop', reward_info: { reward: 1 }, messages },
    { task_id: 't', termination_reason: 'infrastructure_error', reward_info: { reward: 0 }, messages },
    { task_id: 't', termination_reason: 'max_steps', reward_info: null, messages },
  ];
  const log = await read({ 'a.json': JSON.stringify({ simulations }) });
  expect(rewardsOf(log)).toEqual([[1, null, null]]);
  expect(firstTurns(log)).toMatchObject([{ masked: true }, { tokens: 31 }]);
  const folder = Object.fromEntries(
    simulations.map((one, index) => [`run/simulations/${index}.json`, JSON.stringify(one)]),
  );
  expect((await read(folder)).groups).toEqual(log.groups);
});

test("ATIF takes rewards and tasks from the trials' folders, and joins continuations", async () => {
  const trajectory = (...steps) => JSON.stringify({ schema_version: 'ATIF-v1.7', steps }, null, 1);
  const step = (message, more) => ({
    source: 'agent',
    message,
    observation: { results: [{ content: 'out' }] },
    ...more,
  });
  const log = await read({
    'job/result.json': '{"n_trials": 3}',
    'job/fix__a/agent/trajectory.cont-1.json': trajectory(
      step('copied', { is_copied_context: true }),
      step('three'),
    ),
    'job/fix__a/agent/trajectory.json': trajectory(step('one'), step('two', { llm_call_count: 0 })),
    'job/fix__a/agent/episode-0/debug.json': '{"messages": []}',
    'job/fix__a/verifier/reward.txt': '1\n',
    'job/fi__b/artifacts/trajectory.json': trajectory(step('one')),
    'job/fi__b/result.json': '{"task_name": "fix", "verifier_result": {"rewards": {"reward": 0}}}',
    'job/fix__c/agent/trajectory.json': trajectory(step('one')),
    'job/fix__c/verifier/reward.json': '{"accuracy": 0.5}',
    'job/fix__d/agent/trajectory.json': trajectory(step('one')),
  });
  expect(log.format).toBe('atif');
  expect(rewardsOf(log)).toEqual([[1, 0, 0.5, null]]);
  expect(firstTurns(log).map((turn) => (turn.masked ? '-' : turn.action))).toEqual([
    'one',
    '-',
    '-',
    'three',
  ]);
  expect(firstTurns(log)[1].observation).toBe('[tool] out');
});

describe('logs with no standard', () => {
  test('chat groups by an id, else by the opening messages', async () => {
    const row = (question, score, more) => ({
      messages: [user([{ type: 'text', text: question }]), agent(`${score}`)],
      score,
      ...more,
    });
    expect(rewardsOf(await read({ a: [row('q', 1), row('r', 2), row('q', 3)] }))).toEqual([[1, 3], [2]]);
    expect(
      rewardsOf(await read({ a: [row('q', 1, { group_id: 7 }), row('r', 2, { group_id: '7' })] })),
    ).toEqual([[1, 2]]);
  });

  test('two fields that could be the reward are named, in a file with bare CR line ends too', async () => {
    const log = await read({
      'a.jsonl': '{"messages": [], "reward": 1, "score": 2}\r{"messages": [], "reward": 0}\r',
    });
    expect(rewardsOf(log)).toEqual([[1, 0]]);
    expect(log.warnings[0]).toMatch(/^Both "reward" and "score"/);
  });

  test('a reward stays with a rollout in which the agent never spoke', async () => {
    const log = await read({ a: [{ messages: [user('q')], reward: 1 }] });
    expect(rewardsOf(log)).toEqual([[1]]);
    expect(turnsOf(log.groups[0].rollouts[0])).toMatchObject([{ masked: true, tokens: 0 }]);
  });

  test('unknown fields are refused with a preview, and read once picked', async () => {
    const files = {
      a: [
        { job: 'x', result: { gain: 1 } },
        { job: 'y', result: {} },
        { job: 'x', result: { gain: 0 } },
      ],
    };
    const error = await read(files).catch((thrown) => thrown);
    expect(error.message).toMatch(/format is unknown. Its fields are: job, result/);
    expect(error.fields).toEqual([
      { path: 'job', numeric: false, preview: ['x', 'y', 'x'] },
      { path: 'result.gain', numeric: true, preview: ['1', '', '0'] },
    ]);
    expect(rewardsOf(await read(files, { reward: { 'result.gain': 1 }, group: 'job' }))).toEqual([
      [1, 0],
      [null],
    ]);
    await expect(read(files, { reward: { gain: 1 } })).rejects.toThrow('No record has a field "gain"');
  });
});
