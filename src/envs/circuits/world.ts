import { range } from '../../core/math';
import type { AgentWorld } from '../agent';
import { startInquiry, type Reply } from '../inquiry/game';
import { ask, inquiryText } from '../inquiry/text';
import type { CircuitsOptions } from './options';
import { CircuitsAgent, type CircuitsSeen } from './agent';
import { circuitsBrief } from './brief';
import { FORMULAS } from './formulas';
import {
  circuitsInquiry,
  LABELS,
  probesOf,
  writeProbe,
  type CircuitsGiven,
  type CircuitsTask,
  type ProbeResult,
} from './game';

const text = inquiryText<CircuitsGiven, ProbeResult>({
  rules: ({ pool, circuits }) =>
    [
      `Identify the hidden boolean circuits ${[...LABELS.slice(0, circuits)].join(', ')}. Each has the inputs x0, x1, x2 and is one of these formulas; two may be the same.`,
      ...pool.map((formula, index) => `${index + 1}. ${formula.text}`),
      "A question gives one circuit's output for three inputs, each 0 or 1. The answer is each circuit's formula number, in order. You score the share that is right.",
    ].join('\n'),
  examples: ({ circuits }) => [
    'A(1, 0, 1)',
    range(circuits)
      .map((circuit) => 1 + (circuit % 2))
      .join(', '),
  ],
  feedback: (result) => `${writeProbe(result)} = ${result.output}`,
  choices: ({ circuits }) =>
    probesOf(circuits)
      .map(writeProbe)
      .map((probe) => ({ label: probe, reply: ask(probe) })),
});

export function createCircuits(
  options: CircuitsOptions,
): AgentWorld<CircuitsTask, CircuitsSeen, Reply, CircuitsAgent> {
  const { pool, hidden, turns, slip } = options;
  return {
    stepLimit: turns,
    createTasks: (rng, count) =>
      range(count).map(() => ({
        pool: rng.shuffled(FORMULAS).slice(0, pool),
        hidden: range(hidden).map(() => rng.integer(0, pool - 1)),
      })),
    start: (task) => startInquiry(circuitsInquiry(task)),
    text,
    brief: circuitsBrief(pool, hidden),
    createAgent: ({ given }, _, rng) => new CircuitsAgent(given, { slip, rng }),
    potentials: (task, agent) => agent.belief.potentials(task.hidden),
  };
}
