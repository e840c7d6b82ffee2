/** Where a record that follows no standard keeps its transcript, its texts and its reward, and the rollouts that it lists. */
import { rowOf } from './containers/entry';
import { decoded } from './json';
import { isMessage, readMessages, type Message } from './messages';
import { GROUPS, MESSAGES, PROMPTS, REPLIES, REWARDS, VERDICTS, withUsualNames } from './names';
import { at, isRow, rowsIn, toName, toNumber, toText, type Row } from './values';

const MAX_DEPTH = 3;

/** The paths to the values that pass a test, the shallowest first. */
function pathsTo(row: Row, test: (name: string, value: unknown) => boolean, depth = 1): string[] {
  const entries = Object.entries(row).map(([name, value]) => [name, decoded(value)] as const);
  return [
    ...entries.filter(([name, value]) => test(name, value)).map(([name]) => name),
    ...entries.flatMap(([name, value]) =>
      isRow(value) && depth < MAX_DEPTH
        ? pathsTo(value, test, depth + 1).map((path) => `${name}.${path}`)
        : [],
    ),
  ];
}

const OTHER_PROMPTS =
  /^(?!system)(\w+_)?(prompt|question|query|problem|instruction|obs|state|user)(_text|_str|_statement)?$/i;
const OTHER_REPLIES =
  /^(?!gold|ref|target|expected|error|system|user|judge|prompt|question|input|problem)(\w+_)?(response|completion|output|reply|generation|prediction|message|text|assistant)(_text|_str)?$|^(model|final)_answer$|^solution_str$/i;

function textField(row: Row, usual: string[], others: RegExp): string | undefined {
  for (const name of usual) if (row[name] !== undefined) return name;
  for (const name in row)
    if (typeof row[name] === 'string' && others.test(name) && toNumber(row[name]) === undefined) return name;
  return undefined;
}

export const promptField = (row: Row): string | undefined => textField(row, PROMPTS, OTHER_PROMPTS);
export const replyField = (row: Row): string | undefined => textField(row, REPLIES, OTHER_REPLIES);

/** Where a prompt lies deeper, as in `request.messages`. */
export const promptPaths = (row: Row): string[] =>
  pathsTo(row, (name, value) =>
    Array.isArray(value) ? isMessage(value[0]) : PROMPTS.includes(name) && typeof value === 'string',
  );

const TURN_LISTS = /^(steps|turns|trajectory|traj|transitions|history|interactions|actions|rounds)$/i;
const ROLLOUT_LISTS =
  /^(rollouts|episodes|samples|trajectories|attempts|trials|runs|groups|candidates|completions|responses|outputs|generations|results|data|rows|records)$/i;

/** A list with an object a turn, as against one with an object a rollout. */
export function isTurnList(name: string, value: unknown): boolean {
  const first = Array.isArray(value) && value[0];
  if (!isRow(first) || isMessage(first) || replyField(first) === undefined || ROLLOUT_LISTS.test(name))
    return false;
  return TURN_LISTS.test(name) || 'action' in first || 'turn' in first;
}

/** Whether a turn's observation came before its action is told by the order of its fields. */
function turnMessages(turn: Row): Message[] {
  const [seen, said] = [promptField(turn), replyField(turn)];
  const names = Object.keys(turn);
  const observed = seen ? readMessages(turn[seen], 'user') : [];
  const reasoning = toText(turn.thought ?? turn.reasoning) || undefined;
  const action = said ? [{ role: 'assistant', text: toText(turn[said]), reasoning }] : [];
  const isResult = seen?.startsWith('obs') && names.indexOf(seen) > names.indexOf(said!);
  return isResult ? [...action, ...observed] : [...observed, ...action];
}

/** A list of messages or of turns. */
export function readTranscript(name: string, list: unknown[]): Message[] {
  return isTurnList(name, list) ? rowsIn(list).flatMap(turnMessages) : readMessages(list, 'assistant');
}

function isTranscript(name: string, value: unknown): boolean {
  if (!Array.isArray(value)) return false;
  return (
    isTurnList(name, value) ||
    (isMessage(value[0]) && readMessages(value, 'user').some(({ role }) => role === 'assistant'))
  );
}

/** Under a usual name, or else any in which the agent speaks and which holds the reply that lies beside it. */
export function transcriptPaths(row: Row): string[] {
  const usual = MESSAGES.find((name) => row[name] !== undefined);
  const listed = usual && decoded(row[usual]);
  if (Array.isArray(listed) && (listed.length === 0 || isMessage(listed[0]) || isTurnList(usual!, listed)))
    return [usual!];
  const reply = REPLIES.map((name) => row[name])
    .find((value) => typeof value === 'string')
    ?.trim();
  const holdsReply = (list: unknown): boolean =>
    reply === undefined ||
    readMessages(list, 'user').some(({ role, text }) => role === 'assistant' && text.includes(reply));
  const isAsked = (name: string): boolean =>
    (PROMPTS.includes(name) || REPLIES.includes(name)) && REPLIES.some((own) => own in row);
  return pathsTo(row, (name, value) => !isAsked(name) && isTranscript(name, value) && holdsReply(value));
}

const SURE_REWARDS = [...REWARDS, 'episode_reward', 'episode_return', 'return'];
const OUTCOMES = [...VERDICTS, 'accuracy', 'correctness', 'outcome', 'pass'];
const REWARD_WORD = /(^|[_/ -]|[a-z](?=[RS]))(rewards?|scores?|Reward|Score)($|[_/ A-Z-])/;
const NO_REWARD_WORD = /weight|threshold|std|var|min|max|mean|avg|scale|coef|clip|time|len|count|num/i;

/** The fields that could hold the reward, the likeliest first. */
export function rewardPaths(row: Row): string[] {
  const named = (test: (name: string) => boolean): string[] =>
    pathsTo(row, (name, value) => test(name) && toNumber(value) !== undefined);
  return [
    ...new Set([
      ...REWARDS.filter((name) => at(row, name) !== undefined),
      ...named((name) => SURE_REWARDS.includes(name)),
      ...named((name) => REWARD_WORD.test(name) && !NO_REWARD_WORD.test(name)),
      ...named((name) => OUTCOMES.includes(name) || name.startsWith('correctness_')),
    ]),
  ];
}

export const hasText = (row: Row): boolean =>
  replyField(row) !== undefined || transcriptPaths(row).length > 0;

/** For records that were listed under one task, the list's name. Without an id, it is its place in the row. */
export const listNames = new WeakMap<Row, { id?: string; place: string }>();

const TASK_ID = /^(\w?id|idx|index|name|task|problem|uuid)$/i;

/** An object from ids to records, or to lists of them, as a list. */
function entriesOf(map: Row): Row[] | undefined {
  const entries = Object.entries(map);
  if (entries.length === 0 || !entries.every(([, value]) => isRow(value) || isRow((value as unknown[])?.[0])))
    return undefined;
  return entries.map(([key, value]) => {
    const step = /^(?:global_)?(?:step|iter\w*?)[_ -]?(\d+)$/i.exec(key)?.[1];
    const about = step
      ? { step: Number(step) }
      : /^(train|eval|val|test)/.test(key) && key.length < 11
        ? { split: key }
        : { id: key };
    return isRow(value) ? { ...about, ...value } : { ...about, rollouts: value };
  });
}

const hasReward = (row: Row): boolean => REWARDS.some((name) => name in row);

function listedIn(row: Row, depth: number): [string, Row[]] | undefined {
  const lists: [string, Row[]][] = [];
  for (const name in row) {
    const value = decoded(row[name]);
    const items: unknown[] | undefined = Array.isArray(value)
      ? value
      : isRow(value) && ROLLOUT_LISTS.test(name)
        ? entriesOf(value)
        : undefined;
    if (!items || isMessage(items[0]) || isTurnList(name, items)) continue;
    // A rollout's own checks and passages have scores too.
    if (hasReward(row) && !ROLLOUT_LISTS.test(name)) continue;
    const rows = items.map(rowOf).flatMap((item) => (item ? [withUsualNames(item)] : []));
    if (rows.length > 0) lists.push([name, rows]);
  }
  const holds =
    (test: (item: Row) => boolean) =>
    ([, rows]: [string, Row[]]): boolean =>
      rows.slice(0, 4).some((item) => unnested(item, depth + 1).some(test));
  const isScored = (item: Row): boolean => rewardPaths(item).length > 0;
  return (
    lists.find(holds((item) => hasText(item) && isScored(item))) ??
    lists.filter(([name]) => ROLLOUT_LISTS.test(name)).find(holds(hasText)) ??
    (replyField(row) ? undefined : lists.find(holds(isScored)))
  );
}

/** The rollouts of a row, each with the fields of what lists it. A row that is a rollout is its only one. */
export function unnested(row: Row, depth = 0, place = ''): Row[] {
  const speaks = (name: string): boolean =>
    Array.isArray(row[name]) && row[name].some((one) => one?.role === 'assistant');
  const isRollout =
    REPLIES.some((name) => row[name] !== undefined) || (MESSAGES.some(speaks) && hasReward(row));
  if (isRollout || depth >= MAX_DEPTH) return [row];
  const whole = depth === 0 && Object.keys(row).length > 1 && entriesOf(row);
  const [name, items] = listedIn(row, depth) ?? [];
  const isMap = whole && whole.every((item) => unnested(item, 1).some((one) => rewardPaths(one).length > 0));
  if (isMap) return whole.flatMap((item, index) => unnested(item, 1, `.${index + 1}`));
  if (!name || !items || (transcriptPaths(row).length > 0 && !ROLLOUT_LISTS.test(name))) return [row];
  // A task's mean reward is not that of a rollout that lacks one.
  const shared = Object.entries(row).filter(
    ([own]) => own !== name && !SURE_REWARDS.includes(own) && !OUTCOMES.includes(own),
  );
  const id = shared.find(([own, value]) => TASK_ID.test(own) && typeof value !== 'object')?.[1];
  const isTask =
    !GROUPS.some((own) => own in row) &&
    !items.some((item) => promptField(item)) &&
    (promptField(row) ?? (items.length > 1 ? id : undefined)) !== undefined;
  return items.flatMap((item, index) =>
    unnested({ ...Object.fromEntries(shared), ...item }, depth + 1, `${place}.${index + 1}`).map((record) => {
      const isOwn = isTask && !listNames.has(record) && !GROUPS.some((own) => own in record);
      if (isOwn && (depth > 0 || promptField(row) || !/^(results|data|rows|records)$/.test(name)))
        listNames.set(record, { id: toName(id), place });
      return record;
    }),
  );
}
