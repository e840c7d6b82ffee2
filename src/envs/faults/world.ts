import { range } from '../../core/math';
import type { AgentWorld } from '../agent';
import type { BriefText, TextInterface } from '../contract';
import { inquiryBrief } from '../inquiry/brief';
import { startInquiry, type Reply } from '../inquiry/game';
import { ask, inquiryText } from '../inquiry/text';
import { FaultsAgent, type FaultsSeen } from './agent';
import {
  drawTask,
  faultsInquiry,
  FIDDLES,
  KINDS,
  METER_FOR,
  READINGS,
  TESTS,
  type FaultsGiven,
  type FaultsTask,
  type TestResult,
} from './game';
import type { FaultsOptions } from './options';

const rules = ({ parts }: FaultsGiven): string =>
  `Exactly one of a row of ${parts} parts is broken. You stand at part 1, and move on each time that a part tests ok.
One meter reads each kind of part: ${KINDS.map((kind) => `${METER_FOR[kind]} for a ${kind}`).join(', ')}. Another meter shows nothing, and so do ${FIDDLES.join(', ')}.`;

const numbersOf = ({ parts }: Pick<FaultsGiven, 'parts'>): string[] =>
  range(parts).map((part) => String(part + 1));

const text: TextInterface<FaultsSeen, Reply> = inquiryText<FaultsGiven, TestResult>({
  rules: (given) =>
    `${rules(given)}\nA question is one test of the part where you stand. The answer is the number of the broken part. Part 1 is a ${given.first}.`,
  examples: () => ['volts', '3'],
  feedback: ({ part, reading, facing }) =>
    ({
      ok: `Part ${part + 1} is ok. Part ${part + 2} is a ${facing}.`,
      broken: `Part ${part + 1}, a ${facing}, is broken.`,
      nothing: `That shows nothing about part ${part + 1}, a ${facing}.`,
    })[reading],
  choices: () => TESTS.map((test) => ({ label: test, reply: ask(test) })),
  answers: numbersOf,
});

/** After the name of a kind, as in "resistor must be the fault". */
export const MUSING = ['must', 'be', 'the', 'fault'];
/** A player may think aloud in these words, which the game ignores. */
const THOUGHTS: string[] = [...KINDS, ...MUSING];

function faultsBrief(parts: number): BriefText<FaultsSeen, Reply> {
  const numbers = numbersOf({ parts });
  return inquiryBrief<FaultsGiven, TestResult>({
    words: [
      ...['faults', ...THOUGHTS, ...TESTS, ...numbers],
      ...numbers.flatMap((number) => READINGS.map((reading) => `${number}:${reading}`)),
    ],
    longest: { opening: 1, first: 1, feedback: 2, body: 1 + MUSING.length },
    omitsAsk: true,
    legend: (given) =>
      `${rules(given)}
You are told the last result and the kind of the part where you now stand, as in: 4:ok resistor
To ask, name a test of that part: ohms
To answer, with the number of the broken part: answer 3`,
    opening: () => 'faults',
    first: ({ first }) => first,
    feedback: ({ part, reading, facing }) => `${part + 1}:${reading} ${facing}`,
    bodyOf: (_, words) => words.filter((word) => !THOUGHTS.includes(word)).join(' '),
    wordsOf: ({ body }) => body,
    questions: () => TESTS,
    answers: numbersOf,
  });
}

export function createFaults({
  parts,
  turns,
  slip,
}: FaultsOptions): AgentWorld<FaultsTask, FaultsSeen, Reply, FaultsAgent> {
  return {
    stepLimit: turns,
    createTasks: (rng, count, split) => range(count).map(() => drawTask(parts, split, rng)),
    start: (task) => startInquiry(faultsInquiry(task)),
    text,
    brief: faultsBrief(parts),
    createAgent: ({ given }, _, rng) => new FaultsAgent(given, { slip, rng }),
    potentials: (task, agent) => agent.belief.potentials([task.broken]),
  };
}
