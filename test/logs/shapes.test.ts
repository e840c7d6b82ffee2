import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { readMessage } from '../../src/logs/read/messages';
import { range } from '../../src/core/math';
import { turnsOf } from '../../src/core/rollout';
import { flagsOf } from '../../src/logs/read/doubts';
import { writeRolloutLines } from '../../src/logs/read/formats/own';
import { agent, countsOf, firstTurns, open, openPath, read, rewardsOf, told, user } from './logFiles';

const reading = async (name, columns) => told(await openPath(`test/fixtures/cases/reading/${name}`, columns));
const choicesOf = ({ doubts }) => doubts.flatMap(({ choices }) => choices.map(flagsOf));
const json = (value) => JSON.stringify(value, null, 1);
/** Two tasks with two rollouts each, of which the second wins. */
const each = (rowsOf) => range(2).flatMap((task) => range(2).flatMap((won) => rowsOf(task, won)));
const tasks = (rowOf) => range(2).map((task) => rowOf(task, (of) => range(2).map(of)));

test.each([
  ['errors.jsonl', '22 / 11 / 22 / 0.5', []],
  ['messages-under-other-key', '4 / 2 / 8 / 0.5', []],
  ['nested-rollouts.jsonl', '12 / 3 / 12 / 0.5', []],
  ['reward-without-text.jsonl', '4 / 4 / 4 / 0.5', []],
  ['shards', '24 / 3 / 24 / 0.5', ['--files apart']],
  ['task-id-is-a-family.jsonl', '18 / 6 / 18 / 0.5', ['--group task_id']],
  ['turn-rows-env-id.jsonl', '4 / 1 / 12 / 0.25', ['--rollout none']],
])('%s has %s rollouts, groups, turns and mean reward', async (name, counts, choices) => {
  const log = await reading(name);
  expect([countsOf(log), choicesOf(log)]).toEqual([counts, choices]);
  expect(rewardsOf(log).flat()).not.toContain(null);
});

describe('two tasks, two rollouts each, of one turn', () => {
  test.each([
    [
      'a list under a task',
      tasks((task, both) => ({
        problem: `q${task}`,
        mean_reward: 0.5,
        samples: both((won) => ({ output: 'a', reward: won })),
      })),
    ],
    [
      "a list, beside the task's mean",
      tasks((task, both) => ({
        id: task,
        reward: 0.5,
        attempts: both((won) => ({ model_answer: 'a', score: won })),
      })),
    ],
    [
      'lists within lists',
      json({
        model: 'm',
        steps: [
          {
            step: 1,
            groups: tasks((task, both) => ({
              prompt: `q${task}`,
              runs: both((won) => ({ completion: 'a', info: { reward: won } })),
            })),
          },
        ],
      }),
    ],
    [
      'a wrapper',
      json({
        config: { n: 2 },
        results: each((task, won) => ({ question: `q${task}`, response: 'a', passed: won === 1 })),
      }),
    ],
    [
      'an object by task',
      json(
        Object.fromEntries(
          tasks((task, both) => [`t${task}`, both((won) => ({ response: 'a', reward: won }))]),
        ),
      ),
    ],
    [
      'lists side by side',
      tasks((task) => ({ prompt: `q${task}`, generations: ['a', 'b'], correct: [false, true] })),
    ],
    [
      'transcripts beside rewards',
      tasks((task, both) => ({ trajectories: both(() => [user(`q${task}`), agent('a')]), rewards: [0, 1] })),
    ],
    [
      "trajectories that are not ART's",
      tasks((task, both) => ({ task_id: task, trajectories: both((won) => ({ text: 'a', score: won })) })),
    ],
    ['only rewards, in a list', tasks((task) => ({ task_id: task, rewards: [0, 1] }))],
    ['only rewards and steps', each((task, won) => ({ step: task, reward: won }))],
    [
      'only verdicts',
      Papa.unparse(each((task, won) => ({ instance_id: task, resolved: won ? 'True' : 'False' }))),
    ],
    [
      'texts under other names',
      each((task, won) => ({ user_prompt: `q${task}`, generated_text: 'a', judge_score: won })),
    ],
    [
      'a transcript deep down',
      each((task, won) => ({
        out: {
          log: [
            { speaker: 'Human', text: `q${task}` },
            { speaker: 'AI', text: 'a' },
          ],
        },
        reward: won,
      })),
    ],
    [
      'a transcript as Python prints it',
      Papa.unparse(
        each((task, won) => ({
          chat: `[{'role': 'user', 'content': "q${task}'s"}, {'role': 'assistant', 'content': 'a\\n"b"', 'tool_calls': None}]`,
          reward: won,
        })),
      ),
    ],
    [
      'evaluation among it',
      [
        ...each((task, won) => ({ phase: 'train', prompt: `q${task}`, response: 'a', reward: won })),
        { phase: 'val', prompt: 'q0', response: 'a', reward: 9 },
      ],
    ],
    [
      'requests and responses',
      each((task, won) => ({
        request: { messages: [user(`q${task}`)] },
        response: { choices: [{ message: agent('a') }] },
        reward: won,
      })),
    ],
    ['one task in two epochs', each((epoch, won) => ({ epoch, task_id: 1, response: 'a', reward: won }))],
    [
      'epochs that count the rollouts',
      each((task, epoch) => ({ epoch, task_id: task, response: 'a', reward: epoch })),
    ],
    [
      'generations beside the best transcript',
      tasks((task) => ({
        problem: `q${task}`,
        generations: ['a', 'b'],
        correctness_judge: [false, true],
        messages: [user('q'), agent('b')],
      })),
    ],
  ])('as %s', async (_, content) => expect(countsOf(await read({ log: content }))).toBe('4 / 2 / 4 / 0.5'));

  test('as a file each, whose number is no step', async () => {
    const rows = each((task, won) => json({ dialog: [user(`q${task}`), agent('a')], reward: won }));
    const files = {
      ...Object.fromEntries(rows.map((text, at) => [`out/${at}.json`, text])),
      'out/summary.json': json({ score: 0.5 }),
    };
    expect(countsOf(await read(files))).toBe('4 / 2 / 4 / 0.5');
  });
});

describe('the same, of three turns', () => {
  const turns = (rowOf) =>
    each((task, won) =>
      range(3).map((turn) =>
        rowOf({
          task,
          won,
          turn,
          seen: turn ? `o${task}${won}${turn}` : `q${task}`,
          reward: turn === 2 ? won : 0,
        }),
      ),
    );
  const byTurn = (rows) => rows.toSorted((a, b) => a.batch - b.batch || a.step - b.step);
  test.each([
    [
      'turns that count up, with no id',
      turns(({ turn, seen, reward }) => ({ turn, obs: seen, action: 'a', reward })),
    ],
    [
      'ids that each task uses again',
      turns(({ won, turn, seen, reward }) => ({
        rollout_id: won,
        turn_idx: turn + 1,
        prompt: seen,
        response: `a${turn}`,
        reward,
      })),
    ],
    [
      'environments side by side, in two batches',
      byTurn(
        turns(({ task, won, turn, seen, reward }) => ({
          batch: task,
          worker: won,
          step: turn,
          prompt: seen,
          response: 'a',
          reward,
        })),
      ),
    ],
    [
      'two ids together',
      Papa.unparse(
        byTurn(
          turns(({ task, won, turn, seen, reward }) => ({
            batch: 0,
            game_no: task,
            sample: won,
            step: turn,
            observation: seen,
            action: 'a',
            reward,
            done: turn === 2,
          })),
        ),
      ),
    ],
    [
      'prompts that grow',
      turns(({ task, turn, reward }) => ({
        input: `q${task}${' go: ok.'.repeat(turn)}`,
        output: 'go',
        score: reward,
      })),
    ],
    [
      'a list of turns',
      each((task, won) => ({
        task_id: task,
        steps: range(3).map((turn) => ({ observation: 'o', action: 'a', reward: turn === 2 ? won : 0 })),
      })),
    ],
    [
      'episodes under a task',
      tasks((task, both) => ({
        name: `t${task}`,
        episodes: both((won) => ({
          return: won,
          trajectory: range(3).map(() => ({ action: 'a', observation: 'o' })),
        })),
      })),
    ],
    [
      'a row a message',
      turns(({ task, won, turn, seen }) =>
        [...(turn ? [] : [{ role: 'system', content: 'rules' }]), user(seen), agent(`a${turn}`)].map(
          (message) => ({ conversation_id: `c${task}${won}`, ...message, reward: won }),
        ),
      ).flat(),
    ],
  ])('as %s', async (_, content) => {
    const log = await open({ log: content });
    expect(countsOf(await told(log))).toBe('4 / 2 / 12 / 0.5');
    expect(rewardsOf(log)).toEqual([
      [0, 1],
      [0, 1],
    ]);
  });

  test('siblings at training steps are no turns', async () => {
    const rows = range(3).flatMap((step) =>
      range(4).map((sample_idx) => ({
        step,
        sample_idx,
        prompt: `q${step}`,
        response: 'a',
        reward: sample_idx % 2,
      })),
    );
    const log = await read({ rows });
    expect([countsOf(log), choicesOf(log)]).toEqual(['12 / 3 / 12 / 0.5', []]);
  });
});

describe('several files, and steps that come again', () => {
  const batch = (step, reward, more = {}) =>
    range(4).map((at) => ({
      step,
      group_id: at >> 1,
      prompt: `q${step}${at >> 1}`,
      response: 'a',
      reward,
      ...more,
    }));
  const run = (steps, reward, more) => steps.flatMap((step) => batch(step, reward, more));
  const sizesOf = (log) => [...new Set(rewardsOf(log).map(({ length }) => length))];

  test.each([
    [['w/worker_0/log.jsonl', 'w/worker_1/log.jsonl'], [1, 2], 4, '--files apart'],
    [['rollouts.0.jsonl', 'rollouts.1.jsonl'], [1, 2], 4, '--files apart'],
    [['seed1.jsonl', 'seed2.jsonl'], [1, 2], 2, '--files together'],
    [['log-1.jsonl', 'log-2.jsonl'], [2, 3], 2, '--files together'],
  ])('%j, the second with steps %j, make groups of %i', async ([one, other], steps, size, choice) => {
    const files = { [one]: run([1, 2], 0), [other]: run(steps, 1) };
    const log = await open(files);
    expect([sizesOf(log), choicesOf(log)]).toEqual([[size], [choice]]);
    expect(sizesOf(await open(files, log.doubts[0].choices[0]))).toContain(6 - size);
  });

  test('ranks that each count their own groups are kept apart', async () => {
    expect(
      sizesOf(await open({ 'rank0.jsonl': run([1], 0), 'rank1.jsonl': run([1], 1, { prompt: 'other' }) })),
    ).toEqual([2]);
  });

  test.each([
    [[0, 1, 2, 3], [2, 3, 4], 'Steps 2–3 are'],
    [[0, 1, 2, 3], [3, 4], 'Step 3 is'],
    [[0, 1], [0, 1], 'Steps 0–1 are'],
  ])('steps %j and then %j are two attempts', async (first, second, said) => {
    const files = { log: [...run(first, 0), ...run(second, 1)] };
    const log = await read(files);
    expect([sizesOf(log), log.groups.length]).toEqual([[2], 2 * (first.length + second.length)]);
    expect(log.doubts).toEqual([{ text: expect.stringContaining(said), choices: [{ oneAttempt: true }] }]);
    expect(log.groups.map(({ rollouts }) => rollouts[0].fields.attempt_id - 1)).toEqual(
      rewardsOf(log).map(([reward]) => reward),
    );
    expect(sizesOf(await open(files, { oneAttempt: true }))).toEqual(
      [2, 4].slice(first[0] === second[0] ? 1 : 0),
    );
  });

  test.each([
    ['in order of task', (rows) => rows.toSorted((a, b) => a.group_id - b.group_id)],
    ['with a late rollout', (rows) => [...rows.slice(1, 8), rows[0], ...rows.slice(8)]],
    ['shuffled', (rows) => rows.map((_, at) => rows[(7 * at) % rows.length])],
  ])('a log %s has no restart', async (_, ordered) => {
    const log = await open({ log: ordered(run(range(6), 1)) });
    expect([sizesOf(log), log.doubts]).toEqual([[2], []]);
  });

  test('files named as evaluation are set apart, unless all are', async () => {
    const files = { 'my-eval/train/1.jsonl': batch(1, 0), 'my-eval/val/1.jsonl': batch(1, 1) };
    const rewards = async (own, split) => [...new Set(rewardsOf(await open(own, { split })).flat())];
    expect([await rewards(files), await rewards(files, 'eval'), await rewards(files, 'all')]).toEqual([
      [0],
      [1],
      [0, 1],
    ]);
    expect(await rewards({ 'eval/1.jsonl': batch(1, 0), 'eval/2.jsonl': batch(2, 1) })).toEqual([0, 1]);
  });
});

test.each([
  [{ format_reward: 0.1, answer_reward: 1 }, 1.1, ['--reward format_reward', '--reward answer_reward']],
  [{ grade: { 'my score': 3 }, correct: true }, 3, ['--reward correct']],
  [{ reward: 1, score: 2 }, 1, ['--reward score']],
])('%j earns %d, and the other choices are offered', async (fields, reward, choices) => {
  const log = await read({ log: [{ group: 1, response: 'a', ...fields }] });
  expect([rewardsOf(log), choicesOf(log)]).toEqual([[[reward]], choices]);
});

test('an id that would split the groups that the prompts make is offered', async () => {
  const log = await read({
    log: each((task, won) => ({
      level_id: task,
      sample_idx: won,
      prompt: 'Play.',
      response: 'a',
      reward: won,
    })),
  });
  expect(choicesOf(log)).toEqual(['--group level_id']);
});

test('a rollout succeeds only where the log says so', async () => {
  const log = await read({
    log: [{}, { success: true }, { success: false }].map((more) => ({
      messages: [agent('a')],
      reward: 0.1,
      ...more,
    })),
  });
  expect(log.groups[0].rollouts.map(({ episodes }) => episodes[0].stop)).toEqual([
    'ended',
    'success',
    'failure',
  ]);
});

test('an error counts if it is one of the machinery', async () => {
  const log = await read({
    log: ['Timeout', true, 503, 'OK', 'Wrong answer', 0].map((error) => ({
      response: 'a',
      reward: 1,
      error,
    })),
  });
  expect(rewardsOf(log)).toEqual([[null, null, null, 1, 1, 1]]);
});

test("a spreadsheet's units and total are no rollouts", async () => {
  const log = await read({ 'a.csv': 'task,prompt,response,score\n,-,,(pts)\nt,q,a,1\nt,q,b,2\nTotal,,,3\n' });
  expect([rewardsOf(log), log.warnings.slice(0, 2)]).toEqual([
    [[1, 2]],
    [expect.stringContaining('line 2'), expect.stringContaining('line 5')],
  ]);
});

test('turns are joined under ids in any spelling, with numbers as text', async () => {
  const rows = range(4).map((at) => ({
    envId: at % 2,
    step: `${at >> 1}`,
    prompt: 'q',
    action: 'a',
    reward: 0,
    done: at > 1,
  }));
  expect(countsOf(await read({ log: rows }))).toBe('2 / 1 / 4 / 0');
  const uncounted = await read({ log: rows.map((row) => ({ ...row, step: undefined })) });
  expect(choicesOf(uncounted)).toContain('--rollout envId');
});

test('a document with bare CR line ends opens', async () =>
  expect(
    rewardsOf(await read({ log: json({ messages: [agent('a')], reward: 1 }).replaceAll('\n', '\r') })),
  ).toEqual([[1]]));

test("a rollout's own lists of scored texts are no rollouts", async () => {
  const found = [{ text: 'a passage', score: 7 }];
  expect(rewardsOf(await read({ log: [{ messages: [agent('a')], score: 1, results: found }] }))).toEqual([
    [1],
  ]);
  expect(rewardsOf(await read({ log: [{ final_answer: 'a', reward: 1, docs: found }] }))).toEqual([[1]]);
});

test('the last of many fields is kept', async () =>
  expect((await reading('wide.jsonl')).groups[0].rollouts.map(({ fields }) => fields.correct)).toEqual([
    0, 1,
  ]));

test('NaN and absurd advantages stay as logged, through an export too', async () => {
  const log = await read({
    log: ['NaN', '-Infinity', 1e20].map((advantage) => ({
      group: 1,
      messages: [agent('a')],
      reward: 1,
      advantage,
    })),
  });
  const again = await read({ log: writeRolloutLines(log.groups[0]).join('') });
  expect(again.groups[0].rollouts.map((one) => turnsOf(one)[0].loggedAdvantage)).toEqual([
    NaN,
    -Infinity,
    1e20,
  ]);
});

test('letters that JSON escaped are legible in calls, and code keeps its escapes', async () => {
  const call = { function: { name: 'f', arguments: '{"a": "\\u8df3 \\\\u8df3"}' } };
  const log = await read({
    log: [{ messages: [agent('', { tool_calls: [call] }), user('ok'), agent('print("\\u8df3")')] }],
  });
  expect(firstTurns(log).map(({ action }) => action)).toEqual([
    'f({"a": "跳 \\\\u8df3"})',
    'print("\\u8df3")',
  ]);
});

test('a role is known with spaces around it, so that its turn is not dropped', () => {
  expect(readMessage({ role: ' Agent ', content: 'ls' })).toMatchObject({ role: 'assistant', text: 'ls' });
});
