import type { StopReason } from '../../../core/rollout';
import type { Format } from '../format';
import { readMessage, readMessages } from '../messages';
import { at, excerpt, has, need, rowsIn, toName, toNumber, toScore, type Row } from '../values';

function trialLabel({ trial }: Row): string | undefined {
  return toName(trial) && `trial ${toName(trial)}`;
}

/** Both benchmarks define success as a reward of 1. */
function isWon(reward: unknown): boolean | undefined {
  const number = toNumber(reward);
  return number === undefined ? undefined : number > 1 - 1e-6;
}

export const tauBench: Format = {
  name: 'tau-bench',
  matches: (row) => has(row, 'task_id', 'traj'),
  open: () => (row) => {
    const messages = readMessages(need(row, 'traj'), 'assistant');
    // A crash is logged with reward 0, which is not the agent's failure.
    const crash = messages.length === 0 ? at(row, 'info.error') : undefined;
    return {
      group: toName(row.task_id),
      task: toName(row.task_id),
      label: trialLabel(row),
      messages,
      score: toScore(row.reward),
      solved: isWon(row.reward),
      error: crash ? excerpt(crash) : undefined,
    };
  },
};

const TAU2_STOPS = new Map<unknown, StopReason>([
  ['max_steps', 'step-limit'],
  ['too_many_errors', 'malformed'],
  ['infrastructure_error', 'service-error'],
]);

/** One file with `simulations`, or a folder with a file for each. */
export const tau2Bench: Format = {
  name: 'tau2-bench',
  matches: (row) => Array.isArray(row.simulations) || has(row, 'task_id', 'termination_reason', 'messages'),
  records: (row) => (has(row, 'simulations') ? rowsIn(row.simulations) : [row]),
  spansFiles: (path) => /(^|\/)simulations\/[^/]+$/.test(path),
  open: () => (simulation) => {
    const stop = TAU2_STOPS.get(simulation.termination_reason);
    return {
      group: toName(need(simulation, 'task_id')),
      task: toName(simulation.task_id),
      label: trialLabel(simulation),
      // The opening greeting is fixed text, which no model wrote.
      messages: rowsIn(simulation.messages).map((message, index) => ({
        ...readMessage(message),
        masked: index === 0 && !message.usage && !message.cost,
      })),
      score: toScore(at(simulation, 'reward_info.reward')),
      solved: isWon(at(simulation, 'reward_info.reward')),
      error: stop === 'service-error' ? 'an infrastructure error' : undefined,
      stop,
    };
  },
};
