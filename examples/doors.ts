import * as z from 'zod';
import { defineFeatures } from '../src/envs/features';
import { range } from '../src/core/math';
import { integerSetting } from '../src/core/settings';
import type { AgentWorld } from '../src/envs/agent';
import { defineEnvironment } from '../src/envs/contract';
import { ANSWER_FORMAT, readAnswer, tagAnswer } from '../src/envs/notes/conventions';

const FEATURES = defineFeatures('doors', { opened: 'This door was opened before.' });

/** The task is the prize's door, the observation is the doors opened so far, and the action is a door. */
function createDoors(count: number): AgentWorld<number, number[], number | null> {
  const doors = range(count).map((index) => index + 1);
  return {
    stepLimit: count,
    createTasks: (rng, tasks) => range(tasks).map(() => rng.pick(doors)),
    start(prize) {
      let opened: number[] = [];
      return {
        observe: () => opened,
        step(door) {
          if (door === null) return { reward: 0, stop: 'malformed' };
          const stalled = opened.includes(door);
          opened = [...opened, door];
          return door === prize ? { reward: 1, stop: 'success' } : { reward: 0, signals: { stalled } };
        },
        board: () => ({ prize, opened }),
      };
    },
    text: {
      rules: () => `A prize is behind one of the doors 1 to ${count}. Name a door. ${ANSWER_FORMAT}`,
      observation: (opened) => `Empty so far: ${opened.join(', ') || 'none'}.`,
      parse: (reply) => doors.find((door) => String(door) === readAnswer(reply)) ?? null,
      format: (door) => tagAnswer(String(door)),
      choices: () => doors.map((door) => ({ label: `Door ${door}`, reply: tagAnswer(String(door)) })),
      closing: (_, stop) => (stop === 'success' ? 'You found the prize.' : 'You did not find the prize.'),
    },
    createAgent(opened) {
      return {
        act: (choose) =>
          choose({
            question: 'Which door?',
            features: FEATURES,
            candidates: doors,
            describe(door, row) {
              row[FEATURES.at.opened] = opened.includes(door) ? 1 : 0;
            },
            label: (door) => `Door ${door}`,
          }),
        observe(now) {
          opened = now;
        },
        situation: () => ({ confidence: new Set(opened).size / count, nearness: 0 }),
      };
    },
  };
}

export const doors = defineEnvironment({
  title: 'Doors',
  summary: 'Find the prize without opening a door twice.',
  options: z.strictObject({
    count: integerSetting({ title: 'Doors', help: 'Also the turn limit.', min: 2, max: 12, initial: 6 }),
  }),
  features: [FEATURES],
  stall: { window: 2, meaning: 'doors opened again' },
  load: async ({ count }) => createDoors(count),
});
