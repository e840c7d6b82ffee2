import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test, vi } from 'vitest';
import { libraryExamples } from '../scripts/doc-examples.js';
import * as library from '../src';
import { near } from './near';

const { advantages, evaluate, readLogs, train } = library;
const group = (...rollouts) => ({ rollouts: rollouts.map((turns) => ({ turns })) });

test('it exports what it has promised, and no more', () => {
  expect(Object.keys(library).sort()).toEqual(['advantages', 'evaluate', 'readLogs', 'train']);
});

test.each(libraryExamples())('the example that prints $prints does', async ({ code, prints }) => {
  mkdirSync('.cache/examples', { recursive: true });
  const path = resolve(`.cache/examples/${code.length}.js`);
  writeFileSync(path, code.replace("'credit-lab'", "'../../src'"));
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await import(path);
  expect(log.mock.calls.map((call) => call.join(' '))).toEqual([prints]);
  log.mockRestore();
});

test('a sequence is told by position and kind', async () => {
  const played = (second) => [{ reward: 0 }, { kind: 'update', position: 1 }, { reward: second }];
  expect(await advantages([group(played(1), played(0))], { estimator: 'cod' })).toEqual([
    [
      [0.25, 0.25, 0.5],
      [-0.25, -0.25, -0.5],
    ],
  ]);
});

test('parts add up, masked turns get nothing, and an unscored rollout moves no baseline', async () => {
  const groups = [
    group([{ parts: { outcome: 1, cost: -0.2 } }], [{}, { reward: 0.4, parts: { cost: 1 }, mask: 0 }]),
  ];
  groups[0].rollouts.push({ turns: [{}], unscored: 'timed out' });
  expect(await advantages(groups, { estimator: 'dr-grpo' })).toEqual(near([[[0.2], [-0.2, 0], [0]]]));
});

test('only a turn that gets credit must hold what the estimator needs', async () => {
  const valued = group([{ value: 0.25 }, { reward: 1, mask: 0 }]);
  valued.rollouts.push({ turns: [{}], unscored: 'timed out' });
  expect(await advantages([valued], { estimator: 'gae' })).toEqual([[[0.75, 0], [0]]]);
  // The episode term is ±0.5. The first turns share a state, which adds as much again, and the others share none.
  const seen = (reward) => [{ observation: 'door' }, { reward }];
  expect(
    await advantages([group(seen(1), seen(0))], { estimator: 'gigpo', gamma: 1, gigpoStd: false }),
  ).toEqual([
    [
      [1, 0.5],
      [-1, -0.5],
    ],
  ]);
});

test('empty groups and rollouts keep their places', async () => {
  expect(await advantages([])).toEqual([]);
  expect(await advantages([group(), group([], [{ reward: 1 }])])).toEqual([[], [[], [0]]]);
  expect(await advantages([group()])).toEqual([[]]);
});

test.each([
  [() => advantages({}), 'groups must be a list.'],
  [
    () => advantages([group([{ reward: NaN }])]),
    'groups[0].rollouts[0].turns[0].reward must be a finite number.',
  ],
  [() => advantages([group([{ reward: '1' }])]), 'reward must be a finite number.'],
  [() => advantages([group([{ score: 1 }])]), 'groups[0].rollouts[0] has no reward on any turn.'],
  [() => advantages([], { estimator: 'gpro' }), 'credit.estimator must be one of'],
  [() => advantages([], { gama: 1 }), 'There is no setting "credit.gama"'],
  [() => advantages([group([{ reward: 1 }])], { estimator: 'gae' }), "gae needs a critic's `value`"],
  [
    () => advantages([group([{ value: 0 }, { reward: 1 }])], { estimator: 'gae' }),
    'turn 2 of rollout 1 in the group "0" has none',
  ],
  [
    () => advantages([group([{ reward: 1 }])], { estimator: 'gigpo' }),
    'gigpo needs a `state` or an `observation`',
  ],
  [
    () => advantages([group([{ state: 'a' }, { reward: 1 }])], { estimator: 'gigpo' }),
    'gigpo needs a `state` on each',
  ],
  [() => readLogs(['rollouts.jsonl']), 'each { path, content }'],
  [() => train('cod'), 'There is no preset "cod"'],
  [() => evaluate('{}'), 'This is not a run file'],
])('bad input is refused with its cause: %#', (call, message) => expect(call()).rejects.toThrow(message));
