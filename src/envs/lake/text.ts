import { range } from '../../core/math';
import type { StopReason } from '../../core/rollout';
import type { TextInterface } from '../contract';
import { ANSWER_FORMAT, readAnswer, tagAnswer } from '../notes/conventions';
import type { LakeAction, LakeObservation } from './game';

export const CODES = [0, 1, 2, 3];

export function codeName(code: number): string {
  return `Direction ${code + 1}`;
}

const RULES = `Walk across a frozen lake to the goal. P is you, _ is ice, O is a hole and G is the goal.
A hole ends the task. A move off the edge leaves you in place and uses a step.
Your actions are Direction 1, Direction 2, Direction 3 and Direction 4. Each moves you one tile left, down, right or up, but you are not told which is which. What you find out may help in later tasks.
${ANSWER_FORMAT} For example: ${tagAnswer(codeName(0))}`;

const CLOSINGS: Partial<Record<StopReason, string>> = {
  success: 'You reached the goal.',
  failure: 'You fell into a hole.',
  malformed: 'Your reply held no valid action.',
};

function coordinates(side: number, cell: number): string {
  return `(${Math.floor(cell / side)}, ${cell % side})`;
}

function drawMap({ map, player }: LakeObservation): string {
  const tile = (cell: number): string =>
    cell === player ? 'P' : cell === map.goal ? 'G' : map.holes[cell] ? 'O' : '_';
  const lines = range(map.side).map((row) => range(map.side).map((column) => tile(row * map.side + column)));
  return lines.map((line) => line.join(' ')).join('\n');
}

function describeLastMove({ map, player, last }: LakeObservation): string {
  const here = coordinates(map.side, player);
  if (!last) return `You start at (row, column) ${here}.`;
  if (last.from === player) return `${codeName(last.code)} did not move you. You are at ${here}.`;
  return `${codeName(last.code)} moved you from ${coordinates(map.side, last.from)} to ${here}.`;
}

export const lakeText: TextInterface<LakeObservation, LakeAction> = {
  rules: () => RULES,
  observation: (observation, { turn, stepLimit }) =>
    [
      `Step ${turn + 1} of ${stepLimit}. ${describeLastMove(observation)}`,
      drawMap(observation),
      `The goal is at ${coordinates(observation.map.side, observation.map.goal)}.`,
    ].join('\n'),
  parse(reply) {
    const match = /^direction\s*([1-4])$/i.exec(readAnswer(reply) ?? '');
    return match ? Number(match[1]) - 1 : null;
  },
  format: (code) => (code === null ? '' : tagAnswer(codeName(code))),
  choices: () => CODES.map((code) => ({ label: codeName(code), reply: tagAnswer(codeName(code)) })),
  closing: (_, stop) => CLOSINGS[stop] ?? 'You ran out of steps.',
};
