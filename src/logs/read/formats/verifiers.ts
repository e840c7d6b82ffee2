import { exchange, stepInName, type Amendment, type Format, type Piece, type Spoken } from '../format';
import { amended } from '../pieces';
import { atFirstStep } from '../settling';
import { turnsOf } from '../../../core/rollout';
import { readMessage, skimMessages, type Message } from '../messages';
import { GROUPS, ROLLOUTS, STEPS } from '../names';
import { errorOf, rewardIn, stopOf, withUsual } from '../usual';
import {
  at,
  has,
  isRow,
  need,
  NO_REWARD,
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
  isLoose: true,
  matches: (row, tabular) =>
    !tabular &&
    has(row, 'prompt', 'completion') &&
    (has(row, 'example_id') ||
      (has(row, 'reward') && ![...STEPS, ...GROUPS, ...ROLLOUTS].some((name) => has(row, name)))) &&
    !trl.matches(row, tabular),
  skim: ({ completion }, fillReplies) => skimMessages(completion, fillReplies),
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

const isAnnotation = (row: Row): boolean => has(row, 'trace_id', 'info', 'branches');

/** What prime-rl learns of a trace after it is written. A branch has a value for each token, and 0 or null for those of the prompt. */
function readAnnotation(row: Row): Spoken {
  const byToken = rowsIn(row.branches).flatMap(({ advantages }) =>
    Array.isArray(advantages) ? advantages : [],
  );
  const advantage =
    toAdvantage(at(row, 'info.advantage')) ?? toAdvantage(byToken.filter(Boolean)) ?? toAdvantage(byToken);
  return { about: toName(row.trace_id), messages: [], score: NO_REWARD, advantage };
}

/** The latest annotation counts. */
function annotated(pieces: Piece[]): Piece[] {
  const known = new Map<string | undefined, Amendment>();
  for (const { about, rollout } of pieces) {
    if (about === undefined) continue;
    const effective = rollout.fields?.['info.effective'];
    known.set(about, {
      advantage: turnsOf(rollout)[0].loggedAdvantage ?? known.get(about)?.advantage,
      fields: effective === undefined ? known.get(about)?.fields : { effective },
    });
  }
  return pieces.flatMap((piece) =>
    piece.about !== undefined ? [] : known.has(piece.trace) ? amended(piece, known.get(piece.trace)!) : piece,
  );
}

/** The folder of a run of prime-rl, within which a group's id is used once. */
const RUN = /^(.*?)(?:step_\d+\/(?:train|eval)\/|traces\/stream[/.])/;

/** traces.jsonl, which prime-rl writes too: a trace a line, or an episode in which each trainable agent's trace is a rollout. */
export const verifiersV1: Format = {
  name: 'verifiers-v1',
  matches: (row) =>
    isAnnotation(row) ||
    (Array.isArray(row.traces) && (has(row, 'task') || has(row, 'env'))) ||
    (Array.isArray(row.nodes) && has(row, 'task')),
  records(episode) {
    if (has(episode, 'nodes') || isAnnotation(episode)) return [episode];
    const traces = rowsIn(need(episode, 'traces'));
    const trainable = traces.filter((trace) => at(trace, 'agent.trainable') !== false);
    // An episode that failed before any trace still counts, as an unscored rollout.
    const kept = trainable.length > 0 ? trainable : traces.length > 0 ? traces : [{}];
    return kept.map((trace: Row) => ({
      ...trace,
      ...episode,
      trace_id: trace.id,
      errors: [episode.errors ?? [], trace.errors ?? []].flat(),
      ok: episode.ok !== false && trace.ok !== false,
      traces: undefined,
    }));
  },
  open: (source) => (trace) => {
    if (isAnnotation(trace)) return readAnnotation(trace);
    const group = toName(at(trace, 'group.id'));
    const run = group && RUN.exec(source.path)?.[1];
    const task = toName(at(trace, 'task.key') ?? at(trace, 'task.hash') ?? at(trace, 'task.data.idx'));
    const calls = new Map(rowsIn(trace.calls).map((call) => [call.node, call]));
    const parts = Object.entries(isRow(trace.rewards) ? trace.rewards : {});
    const stop = stopOf(trace.stop_condition);
    const hasFailed = trace.ok === false || stop === 'service-error';
    return {
      group: group ?? task,
      scope: run === undefined ? undefined : `${run}*`,
      trace: toName(trace.trace_id ?? trace.id),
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
  settle(all) {
    const pieces = annotated(all);
    const isOfRun = ({ scope, path }: Piece): boolean => scope !== path;
    return [...atFirstStep(pieces.filter(isOfRun)), ...pieces.filter((piece) => !isOfRun(piece))];
  },
};
