/** Inspect AI's samples, from an .eval archive or its JSON form. The epochs of a sample are a group. */
import type { Format, Source } from '../format';
import { logprobsOf, readMessage, type Message } from '../messages';
import { errorOf, stopOf } from '../usual';
import {
  at,
  has,
  isRow,
  need,
  rowsIn,
  toName,
  toNumber,
  toScore,
  toText,
  type Row,
  type Score,
} from '../values';

/** Correct, partial, incorrect and no answer, as Inspect itself turns them into numbers. */
const GRADES = new Map<unknown, number>([
  ['C', 1],
  ['P', 0.5],
  ['I', 0],
  ['N', 0],
  ['yes', 1],
  ['no', 0],
]);

const gradeOf = (value: unknown): unknown =>
  typeof value === 'string' ? (GRADES.get(value) ?? GRADES.get(value.toLowerCase()) ?? value) : value;

function scoreOf(scores: Row, source: Source): Score {
  const [name, ...others] = Object.keys(scores);
  if (others.length > 0 && !source.columns.reward)
    source.remark(
      `There are several scorers, and "${name}" gives the reward.`,
      others.slice(0, 4).map((other) => ({ reward: { [`scores.${other}.value`]: 1 } })),
    );
  return toScore(at(scores[name], 'value'));
}

/** Grades become numbers first, so that the user can pick any scorer. */
function prepared(sample: Row): Row {
  const graded = ([name, score]: [string, unknown]): [string, unknown] => [
    name,
    isRow(score) ? { value: gradeOf(score.value) } : score,
  ];
  return {
    ...sample,
    scores: Object.fromEntries(Object.entries(isRow(sample.scores) ? sample.scores : {}).map(graded)),
  };
}

function messagesOf(sample: Row): Message[] {
  const outputs = rowsIn(sample.events).flatMap(({ event, output }): Row[] =>
    event === 'model' && isRow(output) ? [output] : [],
  );
  const byId = new Map(outputs.map((output) => [at(rowsIn(output.choices)[0], 'message.id'), output]));
  return rowsIn(need(sample, 'messages')).map((row) => {
    const output = row.id === undefined ? undefined : byId.get(row.id);
    const [choice] = rowsIn(output?.choices);
    const message = readMessage(row);
    const failure = toText(at(row, 'error.message'));
    return {
      ...message,
      ...logprobsOf(choice?.logprobs),
      text: (failure ? `Error: ${failure}` : message.text).replace(/attachment:\/\/(\w+)/g, (link, hash) =>
        toText(at(sample.attachments, hash) ?? link),
      ),
      masked: row.source === 'input',
      tokens: toNumber(at(output, 'usage.output_tokens')),
      cutOff: stopOf(choice?.stop_reason) === 'truncated',
    };
  });
}

export const inspectAi: Format = {
  name: 'inspect-ai',
  matches: (row) =>
    (isRow(row.eval) && Array.isArray(row.samples)) || has(row, 'id', 'epoch', 'messages', 'target'),
  records: (row) => (has(row, 'samples') ? rowsIn(row.samples) : [row]).map(prepared),
  open: (source) => (sample) => ({
    group: toName(sample.id),
    task: toName(sample.id),
    label: `epoch ${toText(sample.epoch)}`,
    messages: messagesOf(sample),
    score: scoreOf(sample.scores as Row, source),
    error: errorOf(at(sample.error, 'message') ?? sample.error),
    stop: isRow(sample.limit) ? (sample.limit.type === 'token' ? 'truncated' : 'step-limit') : undefined,
  }),
};
