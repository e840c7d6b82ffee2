/** Logs that follow no standard: the usual field names are tried, and the user can pick others. */
import { InputError } from '../../../core/errors';
import { exchange, stepInName, type Format, type Reader, type Source } from '../format';
import { decoded } from '../json';
import { readMessages, type Message } from '../messages';
import { at, isBlank, toName, toNumber, toScore, type Row } from '../values';

const REWARDS = [
  'reward',
  'score',
  'evaluation_result.score',
  'total_reward',
  'final_reward',
  'metadata.reward',
];
const GROUPS = [
  'group',
  'group_id',
  'prompt_id',
  'example_id',
  'task_id',
  'problem_id',
  'question_id',
  'uid',
  'input_metadata.row_id',
];
const STEPS = ['step', 'global_step', 'training_step'];
const MESSAGES = ['messages', 'conversation', 'conversations', 'trajectory'];
const PROMPTS = ['prompt', 'input', 'question', 'query', 'instruction'];
const REPLIES = ['completion', 'response', 'output', 'generation'];

function firstIn(row: Row, names: string[]): unknown {
  return names.map((name) => at(row, name)).find((value) => value !== undefined);
}

function openLoosely(source: Source, messagesOf: (row: Row) => Message[]): Reader {
  const unused = new Set([...REWARDS, ...GROUPS, ...STEPS]);
  for (const row of source.allRows())
    for (const name of unused) if (!isBlank(at(row, name))) unused.delete(name);
  const used = (names: string[]): string[] => names.filter((name) => !unused.has(name));
  const [[reward, ...rivals], [group], [step]] = [REWARDS, GROUPS, STEPS].map(used);
  source.chose({ reward: reward ? { [reward]: 1 } : undefined, group });
  const picked = source.columns.reward !== undefined;
  if (!picked && !reward)
    source.remark('No field is named "reward" or "score". Pick the field that holds the reward.');
  return (row) => {
    const rival = !picked && rivals.find((name) => toNumber(at(row, name)) !== toNumber(at(row, reward)));
    if (rival)
      source.remark(
        `Both "${reward}" and "${rival}" could be the reward. "${reward}" was used; pick the other if that is wrong.`,
      );
    const disowned =
      reward === 'evaluation_result.score' && at(row, 'evaluation_result.is_score_valid') === false;
    return {
      group: group && toName(at(row, group)),
      step: step ? toNumber(at(row, step)) : stepInName(source.path),
      messages: messagesOf(row),
      score: disowned ? 'the log marks its score as invalid' : toScore(reward && at(row, reward)),
      stop:
        row.finish_reason === 'length' || toNumber(row.truncated ?? row.is_truncated)
          ? 'truncated'
          : undefined,
      advantage: toNumber(row.advantage),
    };
  };
}

export const chat: Format = {
  name: 'chat',
  matches: (row) => Array.isArray(decoded(firstIn(row, MESSAGES))),
  open: (source) =>
    openLoosely(source, (row) => {
      const messages = decoded(firstIn(row, MESSAGES));
      if (!Array.isArray(messages)) throw new InputError('it has no list of "messages"');
      return readMessages(messages, 'assistant');
    }),
};

/** Any other records. Without a field for the reply, the whole record stands for it. */
export const table: Format = {
  name: 'table',
  matches: (row) => [PROMPTS, REPLIES, REWARDS].every((names) => firstIn(row, names) !== undefined),
  open: (source) =>
    openLoosely(source, (row) => exchange(firstIn(row, PROMPTS), firstIn(row, REPLIES) ?? row, source)),
};
