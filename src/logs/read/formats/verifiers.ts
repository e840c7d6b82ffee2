import { exchange, stepInName, type Format } from '../format';
import { readMessage, type Message } from '../messages';
import { GROUPS, ROLLOUTS, STEPS } from '../names';
import { errorOf, rewardIn, stopOf, withUsual } from '../usual';
import {
  at,
  has,
  isRow,
  need,
  rowsIn,
  toAdvantage,
  toName,
  toNumber,
  toNumbers,
  weightedScore,
  whereKept,
  type Row,
} from '../values';
import { trl } from './trl';

/** results.jsonl. Its `id` is never used: in some versions it names the wrong rows. */
export const verifiers: Format = {
  name: 'verifiers',
  matches: (row, tabular) =>
    !tabular &&
    has(row, 'prompt', 'completion') &&
    (has(row, 'example_id') ||
      (has(row, 'reward') && ![...STEPS, ...GROUPS, ...ROLLOUTS].some((name) => has(row, name)))) &&
    !trl.matches(row, tabular),
  open(source) {
    const usual = withUsual(source);
    return (row) => {
      const messages = exchange(need(row, 'prompt'), row.completion, source);
      // With a chat prompt it is verifiers' own file, in which `answer` is the right one and not the model's.
      const answer = Array.isArray(row.prompt) ? toName(row.answer) : undefined;
      return usual(
        { group: toName(row.example_id), answer, messages, ...rewardIn(row.reward, 'reward', source) },
        row,
      );
    };
  },
};

function readNode({ message, sampled, mask, advantages, logprobs }: Row, call?: Row): Message {
  const flags = Array.isArray(mask) ? mask : [];
  return {
    ...readMessage(isRow(message) ? message : {}),
    masked: !sampled,
    tokens: flags.filter(Boolean).length || toNumber(at(call, 'usage.completion_tokens')),
    cutOff: call?.finish_reason === 'length',
    logprobs: toNumbers(whereKept(logprobs, flags)),
    advantage: toAdvantage(whereKept(advantages, flags)),
  };
}

/** traces.jsonl, which prime-rl writes too: a trace a line, or an episode in which each trainable agent's trace is a rollout. */
export const verifiersV1: Format = {
  name: 'verifiers-v1',
  matches: (row) =>
    (Array.isArray(row.traces) && (has(row, 'task') || has(row, 'env'))) ||
    (Array.isArray(row.nodes) && has(row, 'task')),
  records(episode) {
    if (has(episode, 'nodes')) return [episode];
    const traces = rowsIn(need(episode, 'traces'));
    const trainable = traces.filter((trace) => at(trace, 'agent.trainable') !== false);
    // An episode that failed before any trace still counts, as an unscored rollout.
    const kept = trainable.length > 0 ? trainable : traces.length > 0 ? traces : [{}];
    return kept.map((trace: Row) => ({
      ...trace,
      ...episode,
      errors: [episode.errors ?? [], trace.errors ?? []].flat(),
      ok: episode.ok !== false && trace.ok !== false,
      traces: undefined,
    }));
  },
  open: (source) => (trace) => {
    const task = toName(at(trace, 'task.key') ?? at(trace, 'task.hash') ?? at(trace, 'task.data.idx'));
    const calls = new Map(rowsIn(trace.calls).map((call) => [call.node, call]));
    const parts = Object.entries(isRow(trace.rewards) ? trace.rewards : {});
    const stop = stopOf(trace.stop_condition);
    const hasFailed = trace.ok === false || stop === 'service-error';
    return {
      group: toName(at(trace, 'group.id')) ?? task,
      task,
      step: toNumber(at(trace, 'run.work.step')) ?? stepInName(source.path),
      messages: rowsIn(trace.nodes).map((node, index) => readNode(node, calls.get(index))),
      score: weightedScore(
        parts.map(([name, part]) =>
          isRow(part) ? [name, part.score, toNumber(part.weight) ?? 1] : [name, part, 1],
        ),
      ),
      stop,
      error: hasFailed ? (errorOf(trace.errors) ?? 'the episode is not marked ok') : undefined,
    };
  },
};
