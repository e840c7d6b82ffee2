/** From a draft to a rollout, and from that to the numbers that stay in memory. */
import { runsOf } from '../../core/lists';
import { mean, sum } from '../../core/math';
import { turnsOf, type Episode, type Fields, type Reward, type Rollout, type Turn } from '../../core/rollout';
import { hasRepeatingTail } from './repeats';
import type { Amendment, Notes, Piece, Spoken } from './format';
import { transcriptOf, type Message } from './messages';
import { VERDICTS } from './names';
import { hashOf, toNumber, totalOf, type Score } from './values';

/** Makes `score` the rollout's only reward, on the agent's last turn. Turns may be shared, so none is changed. */
export function withScore(rollout: Rollout, score: Score): Rollout {
  const all = turnsOf(rollout);
  const own = all.findLastIndex((turn) => !turn.masked);
  let left = own < 0 ? all.length : own + 1;
  const rewarded = (turn: Turn): Turn =>
    --left === 0 && typeof score !== 'string'
      ? { ...turn, reward: score }
      : hasReward(turn)
        ? { ...turn, reward: {} }
        : turn;
  const episodes = rollout.episodes.map((episode) => ({ ...episode, turns: episode.turns.map(rewarded) }));
  return { ...rollout, episodes, unscored: typeof score === 'string' ? score : undefined };
}

/** A copy, as the piece is read again whenever the log grows. */
export function amended(piece: Piece, more: Amendment): Piece {
  const fields = more.fields && { fields: { ...piece.amendment?.fields, ...more.fields } };
  return { ...piece, amendment: { ...piece.amendment, ...more, ...fields } };
}

export function withAmendment(rollout: Rollout, { stop, advantage, fields }: Amendment): Rollout {
  const advantaged = (turn: Turn): Turn =>
    advantage === undefined || turn.masked ? turn : { ...turn, loggedAdvantage: advantage };
  return {
    ...rollout,
    episodes: rollout.episodes.map((episode) => ({
      ...episode,
      stop: stop ?? episode.stop,
      turns: episode.turns.map(advantaged),
    })),
    fields: { ...rollout.fields, ...fields },
  };
}

function hasReward({ reward }: Turn): boolean {
  for (const _ in reward) return true;
  return false;
}

const IS_VERDICT = new Set(VERDICTS);

function verdictIn(fields: Fields): boolean | undefined {
  for (const name in fields) {
    const flag = IS_VERDICT.has(name) ? toNumber(fields[name]) : undefined;
    if (flag === 0 || flag === 1) return flag === 1;
  }
  return undefined;
}

/** A file's pieces lie together. */
export function byFile(pieces: Piece[]): Piece[][] {
  const isOne = pieces.length > 0 && pieces[0].path === pieces[pieces.length - 1].path;
  return isOne ? [pieces] : runsOf(pieces, ({ path }) => path);
}

export const ENDED_IN_ERROR = 'it ended in an error';

export function rolloutOf(draft: Spoken, fields: Fields, { columns, remark }: Notes): Rollout {
  const { score, byTurn, error, advantage, tokens, label } = draft;
  const { cutOff, turns, rules, closing } = transcriptOf(draft.messages);
  const isVoid = error !== undefined && !columns.keepErrors;
  const total = typeof score === 'string' ? undefined : totalOf(score);
  const solved = isVoid ? undefined : (draft.solved ?? verdictIn(fields));
  const ending = solved === undefined ? 'ended' : solved ? 'success' : 'failure';
  const stop = isVoid ? 'service-error' : (draft.stop ?? (cutOff ? 'truncated' : ending));
  const episode: Episode = { kind: 'solve', position: 0, stop, turns };
  if (solved !== undefined) episode.solved = solved;
  if (rules !== undefined) episode.rules = rules;
  if (closing !== undefined) episode.closing = closing;
  const rollout: Rollout = { episodes: [episode], fields: Object.assign(fields, draft.fields) };
  if (label !== undefined) rollout.label = label;
  if (draft.textless) rollout.textless = true;

  const own = turns.filter((turn) => !turn.masked);
  if (advantage !== undefined) for (const turn of own) turn.loggedAdvantage = advantage;
  if (tokens !== undefined && tokens > 0 && draft.messages.every((message) => message.tokens === undefined)) {
    // The log counts the rollout's tokens, and each turn gets its share by length.
    const estimated = sum(own.map((turn) => turn.tokens));
    for (const turn of estimated > 0 ? own : [])
      turn.tokens = Math.max(1, Math.round((tokens * turn.tokens) / estimated));
  }

  const isUncounted = ({ role, masked, tokens, logprobs }: Message): boolean =>
    role === 'assistant' && !masked && (tokens ?? logprobs) === undefined;
  if (draft.messages.some(isUncounted) && !(tokens && own.length === 1)) rollout.tokensEstimated = true;

  if (isVoid) {
    rollout.unscored = `${ENDED_IN_ERROR}: ${error}`;
    if (total === undefined) return rollout;
    rollout.loggedReward = total;
    remark('Rollouts that ended in an error are unscored, although the log gives them a reward.', [
      { keepErrors: true },
    ]);
  } else if (typeof score === 'string') rollout.unscored = score;
  else {
    const earning = byTurn && [turns, own].find(({ length }) => length === byTurn.length);
    if (earning) earning.forEach((turn, index) => (turn.reward = { outcome: byTurn[index] }));
    else (own.at(-1) ?? turns[turns.length - 1]).reward = score;
    if (byTurn && !earning)
      remark(
        'A reward is a list, and not of one number a turn, so its sum counts. To take one item, pick it by its place (--reward reward.-1).',
      );
  }
  return rollout;
}

const NO_REWARD: Reward = Object.freeze({});

/** Most turns differ only in their length, so millions of them can be a few thousand objects. */
const plainTurns: Turn[] = [];

function plainTurn(tokens: number): Turn {
  return (plainTurns[tokens] ??= Object.freeze({ observation: '', action: '', reward: NO_REWARD, tokens }));
}

/** With `marked`, an action leaves its hash, by which rows that repeat each other's turns are joined. */
function bareTurn(turn: Turn, marked: boolean): Turn {
  const { tokens, masked, state, signals, value, measured, loggedAdvantage } = turn;
  const action = marked && turn.action ? `${hashOf(turn.action)}` : '';
  const reward = hasReward(turn) ? turn.reward : NO_REWARD;
  if ((masked ?? state ?? signals ?? value ?? measured) !== undefined)
    return {
      observation: '',
      action,
      reward,
      tokens,
      masked,
      state,
      signals,
      value,
      measured,
      loggedAdvantage,
    };
  if (loggedAdvantage !== undefined) return { observation: '', action, reward, tokens, loggedAdvantage };
  const isPlain = action === '' && reward === NO_REWARD && Number.isInteger(tokens) && tokens < 2 ** 16;
  return isPlain ? plainTurn(tokens) : { observation: '', action, reward, tokens };
}

/** The rollout without its text. Estimators that read no text give it the same credit. */
export function skeletonOf(rollout: Rollout, isPart: boolean): Rollout {
  const episodes = rollout.episodes.map((episode): Episode => {
    const { kind, position, stop, solved, cut } = episode;
    const turns = episode.turns.map((turn) => bareTurn(turn, isPart));
    const repeats = hasRepeatingTail(episode);
    if (solved === undefined && !cut) return { kind, position, stop, turns, repeats };
    return { kind, position, stop, turns, repeats, solved, cut };
  });
  return { ...rollout, episodes };
}

function replaceTurns(pieces: Piece[], replace: (turn: Turn | number) => Turn | number): void {
  for (const { rollout } of pieces)
    for (const { turns } of rollout.episodes)
      for (let index = 0; index < turns.length; index++) turns[index] = replace(turns[index]) as Turn;
}

/** On the way to another thread, a plain turn is only its count of tokens. */
export function packTurns(pieces: Piece[]): void {
  replaceTurns(pieces, (turn) =>
    typeof turn !== 'number' && turn === plainTurns[turn.tokens] ? turn.tokens : turn,
  );
}

export function unpackTurns(pieces: Piece[]): void {
  replaceTurns(pieces, (turn) => (typeof turn === 'number' ? plainTurn(turn) : turn));
}

/** The log's own log-probabilities as a field, so that they can be charted. */
export function noteLogprobs(rollout: Rollout): void {
  const turns = turnsOf(rollout);
  if (!turns.some(({ logprobs }) => logprobs)) return;
  const all = turns.flatMap(({ logprobs, masked }) => (masked ? [] : (logprobs ?? [])));
  if (all.length > 0) (rollout.fields ??= {}).mean_logprob = mean(all);
}
