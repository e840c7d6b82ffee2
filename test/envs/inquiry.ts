/** Helpers for playing T3's tasks through their text. */
import { RULES, truncationOptions } from '../../src/algorithms/truncation/registry';
import { reasonToCut } from '../../src/algorithms/truncation/rule';
import { Rng } from '../../src/core/rng';
import type { Environment, Resources } from '../../src/envs/contract';
import { ENVIRONMENTS } from '../../src/envs/registry';

export function loadWorld(name: keyof typeof ENVIRONMENTS, options = {}, resources: Resources = {}) {
  const environment: Environment = ENVIRONMENTS[name];
  return environment.load(environment.options.parse(options), resources);
}

export const asking = (body) => `<interact>${body}</interact>`;
export const answering = (body) => `<answer>${body}</answer>`;

/** Each reply's step, with what the player then sees and reads, and the board. */
export async function playReplies(world, task, replies: string[]) {
  const game = world.start(task);
  const turns = [];
  for (const [turn, reply] of replies.entries()) {
    const step = await game.step(world.text.parse(reply, game.observe()));
    const context = { turn: turn + 1, stepLimit: world.stepLimit, mustAnswer: false };
    const text = world.text.observation(game.observe(), context);
    turns.push({
      ...step,
      action: reply,
      last: game.observe().last,
      text,
      board: game.board(),
      metrics: game.metrics?.(),
    });
  }
  return turns;
}

export async function rewardFor(world, task, answer: string) {
  return (await playReplies(world, task, [answering(answer)]))[0].reward;
}

export function ruleContext(name: keyof typeof ENVIRONMENTS, options = {}) {
  const parsed = truncationOptions.parse({ rule: 't3', ...options });
  return {
    rule: RULES[parsed.rule],
    options: parsed,
    stall: ENVIRONMENTS[name].stall,
    rng: new Rng(1),
  };
}

/** The step, counted from 1, on which a rule first fires; null if it never does. */
export function firstCut(turns, context) {
  return turns.findIndex((_, index) => reasonToCut(turns.slice(0, index + 1), context)) + 1 || null;
}
