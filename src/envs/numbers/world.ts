import { range } from '../../core/math';
import type { AgentWorld } from '../agent';
import { startInquiry, type Reply } from '../inquiry/game';
import { ask, inquiryText } from '../inquiry/text';
import type { NumbersOptions } from './options';
import { NumbersAgent, type NumbersSeen } from './agent';
import { numbersBrief } from './brief';
import { numbersInquiry, readyGuesses, type GuessResult, type NumbersGiven, type NumbersTask } from './game';
import { drawInstance, paperInstances, symbolsOf } from './instances';
import { spaceOf, writeMatch } from './space';

const describeResult = (result: GuessResult): string => `${result.guess} gives ${writeMatch(result)}.`;

const text = inquiryText<NumbersGiven, GuessResult>({
  rules: ({ digits, symbols, opening }) =>
    `Find a secret number of ${digits} different digits, taken from ${[...symbols].join(', ')}.
A question is a guess. Its feedback xAyB means that x digits are in the right place, and y others occur in the secret but elsewhere. A right guess still has to be given as the answer.
The first guess was made for you: ${describeResult(opening)}`,
  examples: ({ digits, symbols }) => [symbols.slice(0, digits), symbols.slice(-digits)],
  feedback: describeResult,
  choices: (given) => readyGuesses(given).map((guess) => ({ label: guess, reply: ask(guess) })),
  answers: readyGuesses,
});

export function createNumbers(
  options: NumbersOptions,
): AgentWorld<NumbersTask, NumbersSeen, Reply, NumbersAgent> {
  const { digits, symbols, paperSet, turns, slip } = options;
  const fixed = paperSet ? paperInstances() : undefined;
  return {
    stepLimit: turns,
    createTasks: (rng, count, split) =>
      range(count).map(() => (fixed ? rng.pick(fixed[split]) : drawInstance(digits, symbols, split, rng))),
    start: (task) => startInquiry(numbersInquiry(task)),
    text,
    brief: numbersBrief(
      fixed
        ? [...new Map(fixed.train.map((task) => [task.digits + task.symbols, task])).values()]
        : [{ digits, symbols: symbolsOf(symbols) }],
    ),
    createAgent: ({ given }, _, rng) => new NumbersAgent(given, { slip, rng }),
    potentials: (task, agent) => agent.belief.potentials([spaceOf(task).indexOf(task.secret)]),
  };
}
