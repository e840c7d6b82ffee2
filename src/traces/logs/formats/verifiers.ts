import { mean } from '../../../core/math';
import { exchange, type Format } from '../format';
import { readMessage, type Message } from '../messages';
import { at, has, isRow, need, rowsIn, toName, toNumber, toScore, weightedScore, type Row } from '../values';
import { trl } from './trl';

/** results.jsonl. Its `id` is never used: in some versions it names the wrong rows. */
export const verifiers: Format = {
  name: 'verifiers',
  matches: (row, tabular) =>
    !tabular &&
    has(row, 'prompt', 'completion') &&
    (has(row, 'reward') || has(row, 'example_id')) &&
    !trl.matches(row, tabular),
  open: (source) => (row) => ({
    group: toName(row.example_id),
    messages: exchange(need(row, 'prompt'), row.completion, source),
    score: toScore(row.reward),
    stop: toNumber(row.is_truncated)
      ? 'truncated'
      : row.stop_condition === 'max_turns_reached'
        ? 'step-limit'
        : undefined,
    advantage: toNumber(row.advantage),
  }),
};

function readNode({ message, sampled, mask, advantages }: Row): Message {
  const flags = Array.isArray(mask) ? mask : undefined;
  const perToken = Array.isArray(advantages) ? advantages : [advantages];
  const own = perToken.length === flags?.length ? perToken.filter((_, token) => flags[token]) : perToken;
  const logged = own.flatMap((value) => toNumber(value) ?? []);
  return {
    ...readMessage(isRow(message) ? message : {}),
    masked: !sampled,
    tokens: flags?.filter(Boolean).length || undefined,
    advantage: logged.length > 0 ? mean(logged) : undefined,
  };
}

/** traces.jsonl: an episode per line, in which each trainable agent's trace is a rollout. */
export const verifiersV1: Format = {
  name: 'verifiers-v1',
  matches: (row) => has(row, 'task') && Array.isArray(row.traces),
  records(episode) {
    const traces = rowsIn(need(episode, 'traces'));
    const trainable = traces.filter((trace) => at(trace, 'agent.trainable') !== false);
    // An episode that failed before any trace still counts, as an unscored rollout.
    const kept = trainable.length > 0 ? trainable : traces.length > 0 ? traces : [{}];
    return kept.map((trace) => ({ ...trace, ...episode, traces: undefined }));
  },
  open: () => (trace) => ({
    group: toName(at(trace, 'group.id') ?? at(trace, 'task.key') ?? at(trace, 'task.hash')),
    step: toNumber(at(trace, 'run.work.step')),
    messages: rowsIn(trace.nodes).map(readNode),
    score: weightedScore(
      Object.values(isRow(trace.rewards) ? trace.rewards : {}).map((part) =>
        isRow(part) ? [part.score, toNumber(part.weight) ?? 1] : [part, 1],
      ),
    ),
  }),
};
