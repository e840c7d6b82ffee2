/** Logs that follow no standard: the usual field names are tried, then any that fit, and the user can pick others. */
import { InputError } from '../../../core/errors';
import { exchange, type Format, type Reader, type Source, type Spoken } from '../format';
import { decoded } from '../json';
import { isMessage, readMessage, skimMessages, type Message } from '../messages';
import { GROUPS, MESSAGES, PROMPTS, REPLIES, REWARDS, ROLLOUTS, VERDICTS } from '../names';
import {
  hasText,
  isTurnList,
  listNames,
  promptField,
  promptPaths,
  readTranscript,
  replyField,
  rewardPaths,
  transcriptPaths,
  unnested,
} from '../shapes';
import { fieldAmong, rewardIn, withUsual } from '../usual';
import { at, isBlank, NO_REWARD, picked, rowsIn, toNumber, toText, weightedScore, type Row } from '../values';

const SEARCHED = 50;
const MOST_CHOICES = 4;

function firstIn(row: Row, names: string[]): unknown {
  for (const name of names) if (at(row, name) !== undefined) return at(row, name);
  return undefined;
}

const foundIn = (sample: Row[], find: (row: Row) => string[] | string | undefined): string[] => [
  ...new Set(sample.slice(0, SEARCHED).flatMap((row) => find(row) ?? [])),
];

type Scored = Pick<Spoken, 'score' | 'byTurn'>;

/** Where no field has a usual name. Several named like "format_reward" are parts of one sum. */
function guessedReward(sample: Row[], source: Source): string[] | undefined {
  const found = foundIn(sample, rewardPaths).filter((name) => !REWARDS.includes(name));
  if (found.length === 0 || source.columns.reward) return undefined;
  const parts = found.filter(
    (name) => /^reward[_/]|[a-z]_reward$/.test(name) && !/total|final|episode/.test(name),
  );
  const taken =
    parts.length > 1 && parts[0] === found[0] && !found.some((name) => /total|final/.test(name))
      ? parts
      : [found[0]];
  source.chose({ reward: Object.fromEntries(taken.map((name) => [name, 1])) });
  source.remark(
    `No field is named "reward" or "score", so the reward is taken to be ${taken.map((name) => `"${name}"`).join(' + ')}.`,
    found
      .slice(taken.length > 1 ? 0 : 1)
      .slice(0, MOST_CHOICES)
      .map((name) => ({ reward: { [name]: 1 } })),
  );
  return taken;
}

function rewardReader(source: Source, turnsOf?: (row: Row) => Row[]): (row: Row) => Scored {
  const { columns } = source;
  const isGiven = (value: unknown): boolean => !isBlank(value);
  const rewardFieldOf = fieldAmong(REWARDS, source, { test: isGiven, matters: true });
  const byTurn = (row: Row): unknown[] => turnsOf?.(row).map((turn) => turn.reward ?? turn.score) ?? [];
  const { rivals, isByTurn, guessed } = source.learn('rewards', (sample) => {
    const isNamed = sample.some((row) => REWARDS.some((name) => isGiven(at(row, name))));
    const isByTurn = !isNamed && sample.some((row) => byTurn(row).some(isGiven));
    return {
      rivals: REWARDS.filter((name) => sample.some((row) => toNumber(at(row, name)) !== undefined)),
      isByTurn,
      guessed: isNamed || isByTurn ? undefined : guessedReward(sample, source),
    };
  });
  return (row) => {
    if (guessed) return { score: weightedScore(guessed.map((name) => [name, picked(row, name), 1])) };
    if (isByTurn) {
      source.chose({ reward: {} });
      const own = byTurn(row);
      return own.some(isGiven)
        ? rewardIn(
            own.map((one) => one ?? 0),
            'reward',
            source,
          )
        : { score: NO_REWARD };
    }
    const reward = rewardFieldOf(row);
    if (!reward) return { score: NO_REWARD };
    source.chose({ reward: { [reward]: 1 } });
    const rival =
      !columns.reward && rivals.find((name) => toNumber(at(row, name)) !== toNumber(at(row, reward)));
    if (rival)
      source.remark(`Both "${reward}" and "${rival}" could be the reward. "${reward}" was used.`, [
        { reward: { [rival]: 1 } },
      ]);
    if (reward === 'evaluation_result.score' && at(row, 'evaluation_result.is_score_valid') === false)
      return { score: 'the log marks its score as invalid' };
    return rewardIn(at(row, reward), reward, source);
  };
}

function openLoosely(
  source: Source,
  messagesOf: (row: Row) => Message[],
  turnsOf?: (row: Row) => Row[],
): Reader {
  const [scoreOf, usual] = [rewardReader(source, turnsOf), withUsual(source)];
  return (row, line) => {
    const list = listNames.get(row);
    const { score, byTurn } = scoreOf(row);
    const group = list && (list.id ?? `${line() + 1}${list.place}`);
    return usual({ messages: messagesOf(row), score, byTurn, group, task: list?.id }, row);
  };
}

export const chat: Format = {
  name: 'chat',
  isLoose: true,
  matches: (row) =>
    unnested(row)
      .slice(0, 4)
      .some((record) => transcriptPaths(record).length > 0),
  records: (row) => unnested(row),
  skim: (row, fillReplies) => MESSAGES.forEach((name) => skimMessages(row[name], fillReplies)),
  open(source) {
    const [path = 'messages', ...others] = source.learn('transcripts', (sample) => {
      const size = (path: string): number => toText(picked(sample[0], path)).length;
      const paths = foundIn(sample, transcriptPaths).sort((a, b) => size(b) - size(a));
      if (paths.slice(1).some(size))
        source.remark(`Several fields hold a transcript. The longest, "${paths[0]}", is shown.`);
      return paths;
    });
    const name = path.split('.').at(-1)!;
    const listOf = (row: Row): unknown => decoded(row[path] ?? picked(row, path) ?? firstIn(row, others));
    const messagesOf = (row: Row): Message[] => {
      const listed = listOf(row);
      if (!Array.isArray(listed) && !(isBlank(listed) && rewardPaths(row).length > 0))
        throw new InputError(`it has no list of "${path}"`);
      const messages = Array.isArray(listed) ? readTranscript(name, listed) : [];
      // The messages may be only the prompt, with the reply beside them, or only what follows the prompt.
      const reply = firstIn(row, REPLIES.slice(0, 2));
      if (!isBlank(reply) && !messages.some(({ role }) => role === 'assistant'))
        return exchange(listed, reply, source);
      const prompt = messages[0]?.role === 'assistant' && promptField(row);
      return prompt ? [...exchange(row[prompt], [], source), ...messages] : messages;
    };
    return openLoosely(source, messagesOf, (row) =>
      isTurnList(name, listOf(row)) ? rowsIn(listOf(row)) : [],
    );
  },
};

const isSpoken = (row: Row): boolean => isMessage(row) && 'role' in row && replyField(row) === undefined;

/** Without text, only a reward with a usual name, or one beside an id, tells a rollout from a file of settings. */
function isRollout(row: Row): boolean {
  const [reward] = rewardPaths(row);
  if (reward === undefined) return isSpoken(row) && ROLLOUTS.some((name) => name in row);
  return hasText(row) || [...REWARDS, ...VERDICTS].includes(reward) || GROUPS.some((name) => name in row);
}

const LONG_TEXT = 200;

/** The fields that may hold the prompt and the reply, and whether there is any reply to show. */
function textFields(sample: Row[]): {
  asked: string[];
  answered: string[];
  hasReplies: boolean;
  isTold: boolean;
} {
  const [named, replies] = [promptField, replyField].map((find) => foundIn(sample, find));
  const prompts =
    named.length > 0
      ? named
      : foundIn(sample, promptPaths).filter((path) => !replies.includes(path.split('.')[0]));
  const [asked, answered] = [
    [...PROMPTS, ...prompts],
    [...REPLIES, ...replies],
  ];
  const isLong = (row: Row): boolean =>
    Object.entries(row).some(
      ([name, value]) =>
        !asked.includes(name) && toText(value).length > LONG_TEXT && /\p{L} \p{L}/u.test(toText(value)),
    );
  const hasReplies = sample.some((row) => firstIn(row, answered) !== undefined);
  return { asked, answered, hasReplies, isTold: hasReplies || sample.slice(0, SEARCHED).some(isLong) };
}

/** Any other records. One with long values but no field for the reply stands for the reply itself. */
export const table: Format = {
  name: 'table',
  isLoose: true,
  matches: (row) => unnested(row).slice(0, 4).some(isRollout),
  records: (row) => unnested(row),
  open(source) {
    if (source.learn('messages', (sample) => sample.every(isSpoken)))
      return openLoosely(source, (row) => [readMessage(row)]);
    const { asked, answered, hasReplies, isTold } = source.learn('texts', textFields);
    if (!isTold) source.remark('The log holds no replies, so there is no text to show or search.');
    const read = openLoosely(source, (row) => {
      const [prompt, reply] = [firstIn(row, asked), firstIn(row, answered)];
      if (hasReplies && reply === undefined && firstIn(row, [...asked, ...REWARDS]) === undefined)
        throw new InputError('it has no prompt, reply or reward');
      return exchange(prompt, hasReplies ? (reply ?? []) : isTold ? row : [{ role: 'assistant' }], source);
    });
    return isTold
      ? read
      : (row, line) => {
          const draft = read(row, line);
          return draft && { ...draft, textless: true };
        };
  },
};
