import { strToU8, zipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { turnsOf } from '../../src/core/rollout';
import { startBackend } from '../../src/training/backend';
import { inspect } from './inspecting';
import { agent, countsOf, firstTurns, lines, openPath, read, rewardsOf, told, user } from './logFiles';

beforeAll(() => startBackend('wasm'));

const reading = async (name, columns) => told(await openPath(`test/fixtures/cases/reading/${name}`, columns));
const rolloutsOf = ({ groups }) => groups.flatMap(({ rollouts }) => rollouts);
const advantagesOf = (log) => rolloutsOf(log).map((rollout) => turnsOf(rollout).at(-1).loggedAdvantage);

test.each([
  ['agent-lightning', '4 / 1 / 8 / 0.5'],
  ['areal', '16 / 8 / 16 / 0.375'],
  ['inspect-reasoning.json', '3 / 1 / 3 / 0.667'],
  ['nemo-gym-failures', '6 / 1 / 6 / 1'],
  ['nemo-rl', '12 / 3 / 12 / 0.583'],
  ['openhands-events.json', '1 / 1 / 2 / unscored'],
  ['prime-split', '4 / 1 / 4 / 0.5'],
  ['prime-stream', '4 / 1 / 4 / 0.5'],
  ['skyrl-stepwise', '2 / 1 / 4 / 0.5'],
  ['tinker', '12 / 3 / 24 / 0.5'],
])('%s has %s rollouts, groups, turns and mean reward', async (name, counts) =>
  expect(countsOf(await reading(name))).toBe(counts),
);

describe('AReaL', () => {
  test('the folder is the step, and lengths that pile up are cut short', async () => {
    const log = await reading('areal');
    expect([...new Set(log.groups.map(({ step }) => step))]).toEqual([0, 1]);
    expect(rolloutsOf(log).filter(({ episodes }) => episodes[0].stop === 'truncated')).toHaveLength(10);
  });

  test('segments are turns, and evaluation is set apart', async () => {
    const segment = (role, text) => ({ role, len: text.length, text });
    const row = (reward) => ({
      ...{ task_id: 4, head_version: 2, tail_version: 2, reward, prompt: 'q', completion: 'lookseendone' },
      segments: [
        segment('prompt', 'q'),
        segment('gen', 'look'),
        segment('context', 'seen'),
        segment('gen', 'end'),
      ],
    });
    const log = await read({
      'rollout/3/4.jsonl': [row(1), row(0)],
      'eval-rollout/3/4.jsonl': [row(9), row(9)],
    });
    expect([rewardsOf(log), log.groups[0].step]).toEqual([[[1, 0]], 3]);
    expect(firstTurns(log)).toMatchObject([
      { action: 'look', tokens: 4 },
      { observation: 'seen', tokens: 3 },
    ]);
  });
});

test("prime-rl's advantages come from its annotations, and its evaluation can be chosen", async () => {
  expect(advantagesOf(await reading('prime-stream'))).toEqual([0.5, 0.5, -0.5, -0.5]);
  expect(rewardsOf(await reading('prime-stream', { split: 'eval' }))).toEqual([[1, 1, 1, 1]]);
});

test("Atropos's advantages and log-probabilities are those of the trained tokens", async () => {
  expect(firstTurns(await reading('atropos.jsonl'))).toMatchObject([
    { loggedAdvantage: 9, logprobs: [-0.1, -0.2] },
  ]);
});

test("Inspect AI's reasoning is apart from the action, and a redacted one shows its summary", async () => {
  expect(
    rolloutsOf(await reading('inspect-reasoning.json'))
      .flatMap(turnsOf)
      .slice(0, 2),
  ).toMatchObject([
    { action: '4', reasoning: 'Perhaps I could edit the tests. No.' },
    { action: '4', reasoning: 'Adds the numbers.' },
  ]);
});

test('in NeMo-Gym, two messages in a row are two turns, and a call belongs to the message before it', async () => {
  const [thought, call] = [
    { type: 'reasoning', summary: 'hm' },
    { type: 'function_call', name: 'f', arguments: '' },
  ];
  const output = [
    thought,
    agent('left'),
    thought,
    agent('up'),
    call,
    { type: 'function_call_output' },
    agent('end'),
  ];
  const log = await read({
    a: [{ responses_create_params: { input: 'play' }, response: { output }, reward: 1 }],
  });
  expect(firstTurns(log).map(({ action }) => action)).toEqual(['left', 'up\nf()', 'end']);
});

test('NeMo-RL: the mask counts the turns, dynamic sampling has its own rewards, and validation is apart', async () => {
  const row = (reward, idx) => ({
    ...{
      idx,
      content: [['rules', 'q', 'look', 'seen', 'done', '']],
      rewards: [7],
      filtered_rewards: [reward],
    },
    ...{ token_loss_mask: [[0, 1, 1, 0, 1, 0]], advantages: [[0, reward, reward, 0, reward, 0]] },
  });
  const validation = [0, 1].map((idx) => ({ idx, content: [[user('v'), agent('w')]], rewards: [5] }));
  const files = { 'train_data_step2.jsonl': [1, -1].map(row), 'val_data_step2.jsonl': validation };
  const log = await read(files);
  expect([rewardsOf(log), advantagesOf(log), log.groups[0].step]).toEqual([[[1, -1]], [1, -1], 2]);
  expect(firstTurns(log)).toMatchObject([
    { action: 'look', tokens: 2 },
    { observation: 'seen', action: 'done' },
  ]);
  expect(rewardsOf(await read(files, { split: 'eval' }))).toEqual([[5, 5]]);
});

test("Agent Lightning's zip opens as it is", async () => {
  const prompt = '<|im_start|>user\nQ<|im_end|>\n<|im_start|>assistant\n';
  const text = lines([1, 0].map((reward) => ({ rollout_id: `r${reward}`, reward, prompt, response: 'a' })));
  const log = await read({ 'step_3/train_trajectories.jsonl.zip': zipSync({ 'a.jsonl': strToU8(text) }) });
  expect([log.format, rewardsOf(log), log.groups[0].step]).toEqual(['agent-lightning', [[1, 0]], 3]);
});

describe('OpenHands', () => {
  const events = [
    { id: 'a', kind: 'MessageEvent', source: 'user', llm_message: user([{ type: 'text', text: 'go' }]) },
    { id: 'b', kind: 'ActionEvent', source: 'agent', tool_name: 'bash', tool_call: { arguments: 'ls' } },
    {
      id: 'c',
      kind: 'ObservationEvent',
      source: 'environment',
      observation: { content: [{ text: 'x.py' }] },
    },
    { id: 'd', kind: 'MessageEvent', source: 'agent', llm_message: agent('done') },
  ];
  test.each([
    ['a line each', { 'events.jsonl': events }],
    [
      'a file each',
      Object.fromEntries(events.map((event, at) => [`c/events/event-0000${at}-${event.id}.json`, [event]])),
    ],
    ["an evaluation's history", { 'output.jsonl': [{ instance_id: 'i', history: events }] }],
  ])('events as %s', async (_, files) =>
    expect(firstTurns(await read(files))).toMatchObject([
      { observation: 'go', action: 'bash(ls)' },
      { observation: '[tool] x.py', action: 'done' },
    ]),
  );
});

describe('TRL', () => {
  const grave = ({ findings }) =>
    findings.filter(({ severity }) => severity !== 'note').map(({ title }) => title);

  test('evaluation that wrote over a step is set apart, with the group that it broke', async () => {
    const log = await reading('trl-eval-overwrites');
    expect(rewardsOf(log).map(({ length }) => length)).toEqual(Array(16).fill(4));
    expect(grave(await inspect(log))).toEqual([]);
    expect(rolloutsOf(await reading('trl-eval-overwrites', { split: 'eval' }))).toHaveLength(5);
  });

  test("evaluation with training's group size is told by its prompts, which come again", async () => {
    const rows = range(6).flatMap((step) =>
      [`a${step}`, ...(step % 3 === 2 ? ['x', 'y'] : [`b${step}`, `c${step}`])].flatMap((prompt) =>
        [1, 0].map((right) => ({
          step,
          prompt,
          completion: `${step}`,
          right,
          advantage: right ? 0.707 : -0.707,
        })),
      ),
    );
    expect((await read({ a: rows })).groups).toHaveLength(14);
  });

  test('one row of each group is put down to log_unique_prompts', async () => {
    const { findings } = await inspect(await reading('trl-unique-prompts.table.json'));
    expect(findings).toMatchObject([
      { severity: 'note', detail: expect.stringContaining('log_unique_prompts') },
    ]);
  });
});
