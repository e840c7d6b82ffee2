/** The lab's own rollout log: one rollout per line. docs/formats.md describes it for those who write it. */
import type * as z from 'zod';
import { InputError } from '../../../core/errors';
import {
  turnReward,
  type Episode,
  type Group,
  type Reward,
  type Rollout,
  type Turn,
} from '../../../core/rollout';
import { sum } from '../../../core/math';
import { ENDED_IN_ERROR } from '../pieces';
import { EPISODE_FIELDS, TURN_FIELDS } from '../../../core/rolloutSchema';
import type { Format } from '../format';
import { folderOf } from '../folders';
import { ownFields } from '../fields';
import { estimateTokens, untold } from '../messages';
import type { FillReplies } from '../skim';
import {
  at,
  excerpt,
  isBlank,
  isRow,
  need,
  NO_REWARD,
  rowsIn,
  toAdvantage,
  toName,
  toNumber,
  toNumbers,
  toScore,
  toText,
  type Row,
  type Score,
} from '../values';

const FORMAT = 'credit-lab-rollout';
const VERSION = 1;

/** Python's None stands for a field left out. */
function present(value: unknown, what: string): Row {
  if (!isRow(value)) throw new InputError(`${what} is not an object`);
  for (const name in value)
    if (value[name] === null)
      return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
  return value;
}

function listOf(value: unknown, name: string): Row[] {
  if (!Array.isArray(value)) throw new InputError(`"${name}" is not a list`);
  return value.map((item) => present(item, `an item of "${name}"`));
}

function numberIn(row: Row, name: string): number | undefined {
  const value = toNumber(row[name]);
  if (value === undefined && !isBlank(row[name]))
    throw new InputError(`"${name}" is "${excerpt(row[name], 30)}", which is not a number`);
  return value;
}

const advantageIn = (row: Row): number | undefined =>
  toAdvantage(row.advantage) ?? numberIn(row, 'advantage');

/** A number, or named parts. */
function readReward(value: unknown): Score {
  if (!isRow(value)) return toScore(value);
  const parts = Object.entries(value).map(([name, part]) => [name, toNumber(part)] as const);
  const broken = parts.find(([, part]) => part === undefined);
  if (broken) return toScore(value[broken[0]]);
  return Object.fromEntries(parts.filter(([name]) => name !== '__proto__')) as Reward;
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown, place: string): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new InputError(`${[place, ...path].join('.')} is wrong (${message})`);
}

/** Checks and copies the fields that are taken as they are. Only those that a row has cost any time. */
function copier(
  schemas: Record<string, z.ZodType>,
  built: string[],
): (from: Row, to: object, place: string) => void {
  const copied = new Map(Object.entries(schemas).filter(([name]) => !built.includes(name)));
  return (from, to, place) => {
    for (const name in from)
      if (copied.has(name)) (to as Row)[name] = checked(copied.get(name)!, from[name], `${place}.${name}`);
  };
}

const copyToEpisode = copier(EPISODE_FIELDS, ['turns']);
const copyToTurn = copier(TURN_FIELDS, [
  ...['observation', 'action', 'reward', 'weight', 'state', 'masked', 'value'],
  ...['loggedAdvantage', 'logprobs', 'entropies', 'tokenTexts'],
]);

const textsIn = (list: unknown): string[] | undefined => (Array.isArray(list) ? list.map(toText) : undefined);

function readTurn(row: Row, advantage: number | undefined, place: string): Turn {
  const action = toText(row.action);
  const score = readReward(row.reward);
  const logprobs = toNumbers(row.logprobs);
  const texts = textsIn(row.token_texts);
  const turn: Turn = {
    observation: toText(row.observation),
    action,
    reward: typeof score === 'string' ? {} : score,
    tokens: numberIn(row, 'tokens') ?? logprobs?.length ?? estimateTokens(action),
    state: toName(row.state),
    masked: numberIn(row, 'mask') === 0 || undefined,
    value: numberIn(row, 'value'),
    loggedAdvantage: advantageIn(row) ?? advantage,
    calls: textsIn(row.tools)?.map((name) => ({ name, arguments: '' })),
    logprobs,
    entropies: toNumbers(row.entropies),
    tokenTexts: texts?.length === logprobs?.length ? texts : undefined,
  };
  if (turn.tokens < 0) checked(TURN_FIELDS.weight, turn.tokens, `${place}.tokens`);
  copyToTurn(row, turn, place);
  return turn;
}

/** The short form: a flat list of turns, in which a change of position or kind starts an episode. */
function episodesOf(turns: Row[]): Row[] {
  const episodes: { kind: unknown; position: number; turns: Row[] }[] = [];
  for (const turn of turns) {
    const last = episodes.at(-1);
    const [kind, position] = [turn.kind ?? 'solve', numberIn(turn, 'position') ?? last?.position ?? 0];
    if (last?.kind === kind && last.position === position) last.turns.push(turn);
    else episodes.push({ kind, position, turns: [turn] });
  }
  return episodes.length > 0 ? episodes : [{ turns: [] }];
}

/** Why the line has no reward: it says so, a reward is not a number, or none is given anywhere. */
function unscoredReason(line: Row, turns: Row[]): string | undefined {
  if (line.unscored !== undefined && line.unscored !== null && line.unscored !== false)
    return toText(line.unscored);
  const given = [line, ...turns].map(({ reward }) => reward).filter((reward) => reward !== undefined);
  return given.length === 0 ? NO_REWARD : given.map(readReward).find((score) => typeof score === 'string');
}

function readRollout(line: Row, keepErrors = false): Rollout {
  const listed = line.episodes
    ? listOf(line.episodes, 'episodes')
    : episodesOf(listOf(need(line, 'turns'), 'turns'));
  const turns = listed.map((episode) => listOf(episode.turns, 'turns'));
  const advantage = advantageIn(line);
  const episodes = listed.map((given, index) => {
    const place = `episodes.${index}`;
    const own = turns[index].map((turn, at) => readTurn(turn, advantage, `${place}.turns.${at}`));
    const episode: Episode = { kind: 'solve', position: 0, turns: own, stop: 'ended' };
    if (index === listed.length - 1 && line.stop && given.stop === undefined)
      episode.stop = checked(EPISODE_FIELDS.stop, line.stop, `${place}.stop`);
    copyToEpisode(given, episode, place);
    return episode;
  });
  const rows = turns.length === 1 ? turns[0] : turns.flat();
  const valid: Rollout = { episodes, unscored: unscoredReason(line, rows), label: toName(line.label) };
  const last = valid.episodes.at(-1);
  const final = readReward(line.reward);
  if (!last) throw new InputError('"episodes" is empty');
  if (typeof final !== 'string') {
    if (last.turns.length === 0) last.turns.push(untold());
    const { reward } = last.turns[last.turns.length - 1];
    for (const [name, part] of Object.entries(final)) reward[name] = (toNumber(reward[name]) ?? 0) + part;
  }
  if (valid.unscored === undefined && line.stop === 'service-error' && !keepErrors) {
    valid.loggedReward = sum(valid.episodes.flatMap(({ turns }) => turns.map(turnReward)));
    valid.unscored = `${ENDED_IN_ERROR}: its stop is "service-error"`;
  }
  if (line.logged_reward !== undefined) valid.loggedReward = numberIn(line, 'logged_reward');
  const isUncounted = ({ mask, tokens, logprobs }: Row): boolean =>
    toNumber(mask) !== 0 && (toNumber(tokens) ?? toNumbers(logprobs)) === undefined;
  if (line.tokens_estimated === true || rows.some(isUncounted)) valid.tokensEstimated = true;
  if (line.textless === true) valid.textless = true;
  if (isRow(line.fields)) valid.fields = ownFields(line.fields, false, true);
  return valid;
}

/** Only the first observation counts, as the prompt. With a mask, position or kind, another turn may end an episode. */
function skimTurns(list: unknown, fillReplies: FillReplies): void {
  const turns = rowsIn(list);
  for (const turn of turns.slice(1)) turn.observation = '';
  if (turns.every(({ mask, position, kind }) => (mask ?? position ?? kind) === undefined))
    fillReplies(turns, 'action');
}

export const own: Format = {
  name: 'credit-lab',
  matches: (row) => row.format === FORMAT,
  skim: (row, fillReplies) =>
    [row, ...rowsIn(row.episodes)].forEach(({ turns }) => skimTurns(turns, fillReplies)),
  open: (source) => {
    const folder = folderOf(source.path);
    return (line) => {
      if ((numberIn(line, 'version') ?? VERSION) > VERSION)
        throw new InputError('it comes from a newer version of Credit Lab');
      const group = toName(line.group);
      if (group === undefined) throw new InputError('it has no "group"');
      return {
        group,
        step: numberIn(line, 'step'),
        environment: toName(line.environment),
        task: toName(line.task ?? at(line.fields, 'task')),
        scope: line.rank === undefined ? undefined : folder,
        // An export says of each rollout whether it is scored.
        rollout: readRollout(line, source.columns.keepErrors || line.episodes !== undefined),
      };
    };
  },
};

function writeTurn({ masked, loggedAdvantage, tokenTexts, ...turn }: Turn): Row {
  // JSON would turn NaN into null.
  const advantage = Number.isFinite(loggedAdvantage ?? 0) ? loggedAdvantage : `${loggedAdvantage}`;
  return { ...turn, mask: masked ? 0 : undefined, advantage, token_texts: tokenTexts };
}

function writeEpisode(episode: Episode): Row {
  return { ...episode, turns: episode.turns.map(writeTurn) };
}

/** The group's lines, each with its newline and with `more`. Reading them gives the group back. */
export function writeRolloutLines(
  { id, step, task, environment, rollouts }: Group,
  more: Row = {},
): string[] {
  return rollouts.map(({ episodes, label, unscored, fields, loggedReward, tokensEstimated, textless }) => {
    const line = {
      format: FORMAT,
      version: VERSION,
      step,
      group: id,
      task,
      environment,
      label,
      unscored,
      fields,
      tokens_estimated: tokensEstimated,
      textless,
    };
    return `${JSON.stringify({ ...line, logged_reward: loggedReward, ...more, episodes: episodes.map(writeEpisode) })}\n`;
  });
}
