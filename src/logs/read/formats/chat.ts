/** Logs that follow no standard: the usual field names are tried, and the user can pick others. */
import { InputError } from '../../../core/errors';
import { exchange, type Format, type Reader, type Source } from '../format';
import { decoded } from '../json';
import { readMessages, type Message } from '../messages';
import { MESSAGES, PROMPTS, REPLIES, REWARDS } from '../names';
import { fieldAmong, rewardIn, withUsual } from '../usual';
import { at, isBlank, NO_REWARD, toNumber, type Row } from '../values';

function firstIn(row: Row, names: string[]): unknown {
  for (const name of names) if (at(row, name) !== undefined) return at(row, name);
  return undefined;
}

function openLoosely(source: Source, messagesOf: (row: Row) => Message[]): Reader {
  const isGiven = (value: unknown): boolean => !isBlank(value);
  const rewardFieldOf = fieldAmong(REWARDS, source.sample, { test: isGiven, matters: true });
  const rivals = REWARDS.filter((name) => source.sample.some((row) => toNumber(at(row, name)) !== undefined));
  const usual = withUsual(source);
  const isPicked = source.columns.reward !== undefined;
  return (row) => {
    const reward = rewardFieldOf(row);
    if (reward) source.chose({ reward: { [reward]: 1 } });
    const rival =
      !isPicked && reward && rivals.find((name) => toNumber(at(row, name)) !== toNumber(at(row, reward)));
    if (rival)
      source.remark(
        `Both "${reward}" and "${rival}" could be the reward. "${reward}" was used; pick the other under Fields if that is wrong (--reward ${rival}).`,
      );
    const disowned =
      reward === 'evaluation_result.score' && at(row, 'evaluation_result.is_score_valid') === false;
    const { score, byTurn } = reward
      ? rewardIn(at(row, reward), reward, source)
      : { score: NO_REWARD, byTurn: undefined };
    return usual(
      { messages: messagesOf(row), score: disowned ? 'the log marks its score as invalid' : score, byTurn },
      row,
    );
  };
}

export const chat: Format = {
  name: 'chat',
  matches: (row) => Array.isArray(decoded(firstIn(row, MESSAGES))),
  open: (source) =>
    openLoosely(source, (row) => {
      const listed = decoded(firstIn(row, MESSAGES));
      const messages = Array.isArray(listed) ? readMessages(listed, 'assistant') : [];
      // The messages may be only the prompt, with the reply beside them.
      const reply = messages.at(-1)?.role === 'assistant' ? undefined : firstIn(row, REPLIES.slice(0, 2));
      if (!isBlank(reply) && !messages.some(({ role }) => role === 'assistant'))
        return exchange(listed, reply, source);
      const isRewarded = !isBlank(firstIn(row, REWARDS));
      if (!Array.isArray(listed) && !(isBlank(listed) && isRewarded))
        throw new InputError('it has no list of "messages"');
      return messages;
    }),
};

/** Any other records. Without a field for the reply, the whole record stands for it. */
export const table: Format = {
  name: 'table',
  matches: (row) => [PROMPTS, REPLIES, REWARDS].every((names) => firstIn(row, names) !== undefined),
  open(source) {
    const hasReplies = source.sample.some((row) => firstIn(row, REPLIES) !== undefined);
    return openLoosely(source, (row) => {
      const reply = firstIn(row, REPLIES);
      if (hasReplies && (reply ?? null) === null) {
        if (reply === undefined && firstIn(row, [...PROMPTS, ...REWARDS]) === undefined)
          throw new InputError('it has no prompt, reply or reward');
        return exchange(firstIn(row, PROMPTS), [], source);
      }
      return exchange(firstIn(row, PROMPTS), reply ?? row, source);
    });
  },
};
