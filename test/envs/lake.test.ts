import { describe, expect, test } from 'vitest';
import { mean, range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { distancesToGoal } from '../../src/envs/lake/map';
import { createLake } from '../../src/envs/lake/world';
import fixture from './lake.fixture';
import { claimsWith, menuOf, playActions, playReplies, wins } from './play';

const lake = createLake('easy');
// P _ _ _    Direction 1 moves right, 2 up, 3 left and 4 down.
// O _ G _
const task = {
  map: { side: 4, holes: range(16).map((cell) => cell === 4), start: 0, goal: 6 },
  mapping: [2, 3, 0, 1],
};
const walk = (...codes) =>
  playActions(
    lake,
    task,
    codes.map((code) => `Direction ${code}`),
  );

describe('rules', () => {
  test('the goal pays 1 − 0.1 · n / H', () => {
    expect(walk(1, 1, 4).step).toEqual({ reward: expect.closeTo(0.9625), stop: 'success' });
    expect(
      playActions(createLake('hard'), task, ['Direction 1', 'Direction 4', 'Direction 1']).step.reward,
    ).toBeCloseTo(0.97, 9);
  });

  test('a hole ends the task with nothing', () => {
    expect(walk(4).step).toEqual({ reward: 0, stop: 'failure' });
  });

  test('a move off the edge stays in place and uses a step', () => {
    expect(walk(2, 3).game.observe().player).toBe(0);
    expect(walk(1, 1, 1, 1).game.observe().player).toBe(3);
    expect(walk(1, 4, 4, 4, 4).game.observe().player).toBe(13);
    expect(walk(2, 1, 1, 4).step.reward).toBeCloseTo(0.95, 9);
  });

  test('a return to a visited tile is a stall', () => {
    expect(walk(1, 3, 2).steps.map((step) => step.signals.stalled)).toEqual([false, true, true]);
  });
});

describe('text', () => {
  test('shows the step, the last move, the map and the goal', () => {
    expect(walk(1).text).toBe(
      [
        'Step 2 of 8. Direction 1 moved you from (0, 0) to (0, 1).',
        '_ P _ _',
        'O _ G _',
        '_ _ _ _',
        '_ _ _ _',
        'The goal is at (1, 2).',
      ].join('\n'),
    );
    expect(walk(2).text).toContain('Direction 2 did not move you.');
  });

  test('the rules say that the mapping is hidden and worth finding', () => {
    expect(lake.text.rules(walk().game.observe())).toMatch(/not told which is which.*later tasks/);
  });

  test('each ending has its own closing line', () => {
    const closings = ['success', 'failure', 'step-limit', 'malformed'].map((stop) =>
      lake.text.closing(walk().game.observe(), stop),
    );
    expect(closings).toEqual(
      [/goal/, /hole/, /out of steps/, /no valid action/].map((words) => expect.stringMatching(words)),
    );
  });

  test('reasoning around the answer is ignored', () => {
    expect(
      playReplies(lake, task, ['Not Direction 4.\n<answer> direction 1 </answer> Done.']).game.observe()
        .player,
    ).toBe(1);
  });

  test.each([
    'Direction 1',
    '<answer>Direction 0</answer>',
    '<answer>Direction 5</answer>',
    '<answer>Direction 12</answer>',
    '<answer>A</answer>',
    '<answer>right</answer>',
    '<answer>Direction 1',
    '</answer>Direction 1<answer>',
    '<answer>Direction 1</answer><answer>Direction 1</answer>',
  ])('%s is a format error worth 0', (reply) => {
    expect(playReplies(lake, task, [reply]).step).toEqual({ reward: 0, stop: 'malformed' });
  });
});

// The path statistics are from an independent simulation of the authors' generator, on 3,000 maps a level.
describe.each([
  { level: 'easy', sides: [4, 5], limit: 8, longest: 7, meanPath: 2.9, oneMove: 0.22 },
  { level: 'hard', sides: [6, 7], limit: 10, longest: 9, meanPath: 4.0, oneMove: 0.13 },
] as const)('$level maps', ({ level, sides, limit, longest, meanPath, oneMove }) => {
  const world = createLake(level);
  const sequences = range(750).map((seed) => world.createTasks(new Rng(seed), 4, 'train'));
  const tasks = sequences.flat();

  test("have the authors' sizes and path lengths", () => {
    const paths = tasks.map(({ map }) => distancesToGoal(map)[map.start]);
    expect(world.stepLimit).toBe(limit);
    expect(new Set(tasks.map(({ map }) => map.side))).toEqual(new Set(sides));
    expect([Math.min(...paths), Math.max(...paths)]).toEqual([1, longest]);
    expect(Math.abs(mean(paths) - meanPath)).toBeLessThan(0.15);
    expect(Math.abs(mean(paths.map((path) => +(path === 1))) - oneMove)).toBeLessThan(0.03);
  });

  test('share one of the 24 mappings within a sequence', () => {
    expect(sequences.every((tasks) => new Set(tasks.map(({ mapping }) => mapping.join())).size === 1)).toBe(
      true,
    );
    expect(new Set(tasks.map(({ mapping }) => mapping.join())).size).toBe(24);
  });

  test('can all be won in time', () => {
    expect(tasks.filter((task) => !wins(world, task, fixture.winningReplies(task)))).toEqual([]);
  });
});

describe('the agent', () => {
  const agentWith = (note) => lake.createAgent(walk().game.observe(), note, new Rng(1));
  const claim = (code, value) => ({ subject: `Direction ${code}`, value, text: '' });

  test('cannot tell the codes apart without a note', () => {
    const rows = Object.values(menuOf(agentWith([])));
    expect(rows).toEqual(range(4).map(() => ({ untested: 1, mayHelp: 0.25, mayHarm: 0.25 })));
  });

  test('reads its note, even a wrong one', () => {
    expect(menuOf(agentWith([claim(4, 'right'), claim(1, 'down')]))).toMatchObject({
      'Direction 1': { noteHarms: 1 },
      'Direction 4': { noteHelps: 1 },
    });
  });

  test('learns from a move, and from the closing line, but not from an unseen last step', () => {
    const confirmedAfter = (stop) => {
      const agent = agentWith([]);
      menuOf(agent, 'Direction 1');
      agent.observe(walk(1).game.observe());
      menuOf(agent, 'Direction 1');
      agent.observe(walk(1, 1).game.observe());
      menuOf(agent, 'Direction 4');
      return claimsWith('confirmed', agent.review(stop));
    };
    expect(confirmedAfter('step-limit')).toEqual(['Direction 1 moves right']);
    expect(confirmedAfter('success')).toEqual(['Direction 1 moves right', 'Direction 4 moves down']);
  });
});
