/** Plays a user's environment with made-up replies, and says what would spoil a run or its forks. */
import { ServiceError } from '../../core/errors';
import { contrast, plural } from '../../core/format';
import { range } from '../../core/math';
import { Rng } from '../../core/rng';
import type { Host } from './host';
import { BadReward, readOpening, readResult, type Opening, type Result } from './results';

export interface Finding {
  check: string;
  status: 'passed' | 'warning' | 'failed' | 'not checked';
  message: string;
}
type Verdict = Omit<Finding, 'check'>;

const SEEDS = [0, 1, 2, 12, 1_234_567_890, 2 ** 31 - 1];
const SCRIPTS = 3;
/** Games of a replay that are open together, so that any which disturb each other do. */
const TOGETHER = 3;
/** A model may say anything. */
const ODD_REPLIES = ['', 'I am not sure what to do.', '-1.5'];
const SIGNALS = ['success', 'stalled', 'state', 'found', 'queries', 'parts'] as const;

interface Played {
  seed: number;
  opening?: Opening;
  replies: string[];
  results: Result[];
  fault?: ServiceError;
}

/** Replies that the text suggests: its examples with other numbers, its choices, and small numbers. */
function likelyReplies({ rules, observation }: Opening): string[] {
  const text = `${rules ?? ''}\n${observation}`.slice(0, 10_000);
  const digits = range(10).map((digit) => `${digit + 1}`);
  const examples = text.match(/\\boxed\{[^}]+\}|<(\w+)>[^<]+<\/\1>|\[[^\]\n]{1,20}\]/g) ?? [];
  const choices = (text.match(/\b\w+(, \w+)*,? or \w+/g) ?? []).flatMap((list) => list.split(/,? or |, /));
  if (examples.length > 0) return examples.flatMap((one) => digits.map((digit) => one.replace(/\d+/, digit)));
  return choices.length > 0 && !/\bnumber\b/i.test(text) ? choices : [...digits, ...choices];
}

type Speak = (opening: Opening, turn: number) => string;

async function play(host: Host, seed: number, turns: number, speak: Speak): Promise<Played> {
  const played: Played = { seed, replies: [], results: [] };
  try {
    const session = await host(seed);
    try {
      const opening = (played.opening = readOpening(session.opening));
      for (let turn = 0; turn < turns && !played.results.at(-1)?.done; turn++) {
        played.replies.push(speak(opening, turn));
        played.results.push(readResult(await session.step(played.replies[turn])));
      }
    } finally {
      session.close();
    }
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    played.fault = error;
  }
  return played;
}

function faultIn({ fault, seed, replies }: Played): Verdict {
  const turn =
    replies.length > 0 ? `, on turn ${replies.length}, with the reply ${JSON.stringify(replies.at(-1))}` : '';
  return {
    status: 'failed',
    message: `${fault!.message.replace(/[^.?]$/, '$&.')} That was seed ${seed}${turn}.`,
  };
}

/** What a fork holds against the record, in order. */
function traceOf({ opening, results }: Played): [what: string, value: unknown][] {
  return [
    ['the rules', opening?.rules],
    ['the first observation', opening?.observation],
    ...results.flatMap((result, turn) =>
      (['reward', 'done', 'observation'] as const).map((field): [string, unknown] => [
        `turn ${turn + 1}'s ${field}`,
        result[field],
      ]),
    ),
  ];
}

function differenceOf(first: Played, second: Played): string | undefined {
  const [then, now] = [traceOf(first), traceOf(second)];
  const at = then.findIndex(([, value], index) => value !== now[index]?.[1]);
  if (at < 0) return undefined;
  const mistake =
    at < 2
      ? 'It probably ignores its seed. Draw the task from the seed, and not from Math.random, the clock or a counter.'
      : 'Draw all luck from the seed, and keep the state of a game inside that game.';
  return `With seed ${first.seed} and the same replies, ${then[at][0]} was ${contrast(then[at][1], now[at][1])}. ${mistake} Until then it gets no true credit.`;
}

function usesSeed(scripts: Played[][]): Verdict {
  const varies = scripts.some((games) => games.some((game) => differenceOf(games[0], game)));
  if (varies) return { status: 'passed', message: 'Other seeds gave other games.' };
  return {
    status: 'warning',
    message: `${SEEDS.length} seeds gave the same game. If start ignores its seed, every group plays one task. If only a good reply would show the difference, all is well.`,
  };
}

async function endsInTime(
  games: Played[],
  turnLimit: number,
  playOn: () => Promise<Played>,
): Promise<Verdict> {
  const ended = games.filter(({ results }) => results.at(-1)?.done).length;
  const limit = `the limit of ${plural(turnLimit, 'turn')}`;
  if (ended > 0)
    return { status: 'passed', message: `${ended} of ${games.length} games ended within ${limit}.` };
  const { results } = await playOn();
  const mistake = results.at(-1)?.done
    ? `One that went on ended on turn ${results.length}, so the turn limit is probably too low.`
    : 'Does step ever return done: true?';
  return {
    status: 'warning',
    message: `No game ended within ${limit}. The lab stops it there, so a reward that comes at the end is never paid. ${mistake}`,
  };
}

/** `given` are replies to use in place of made-up ones. The first fault ends the check, as each hang takes long. */
export async function checkEnvironment(
  host: Host,
  turnLimit: number,
  given: string[] = [],
): Promise<Finding[]> {
  const speaker =
    (script: number): Speak =>
    (opening, turn) => {
      const rng = new Rng(1 + script * 1000 + turn);
      return rng.pick(given.length > 0 ? given : likelyReplies(opening));
    };
  const scripts: Played[][] = range(SCRIPTS).map(() => []);
  const all: Played[] = [];
  const isSound = (): boolean => !all.some(({ fault }) => fault);
  for (const [script, games] of scripts.entries())
    for (const seed of SEEDS)
      if (isSound()) all.push(games[games.push(await play(host, seed, turnLimit, speaker(script))) - 1]);
  for (const reply of ODD_REPLIES)
    if (isSound()) all.push(await play(host, SEEDS[0], turnLimit, () => reply));

  const games = scripts.flat();
  let difference: string | undefined;
  for (let from = 0; from < games.length && isSound() && !difference; from += TOGETHER) {
    const some = games.slice(from, from + TOGETHER);
    const again = await Promise.all(
      some.map(({ seed, replies }) => play(host, seed, replies.length, (_, turn) => replies[turn])),
    );
    all.push(...again);
    if (isSound()) difference = some.map((game, index) => differenceOf(game, again[index])).find(Boolean);
  }

  const broken = all.find(({ fault }) => fault);
  const isOfReward = broken?.fault instanceof BadReward;
  const skipped = (why = 'Mend the fault first.'): Verdict => ({ status: 'not checked', message: why });
  const passed = (message: string): Verdict => ({ status: 'passed', message });
  const results = all.flatMap((game) => game.results);
  const rewards = results.map(({ reward }) => reward).sort((a, b) => a - b);
  const signals = SIGNALS.filter((signal) => results.some((result) => result[signal] != null));
  const verdicts: Record<string, Verdict> = {
    'Plays without a fault': !broken
      ? passed(
          `${all.length} games, ${results.length} turns. Optional signals seen: ${signals.join(', ') || 'none'}.`,
        )
      : isOfReward
        ? skipped('Mend the reward first.')
        : faultIn(broken),
    'Gives finite rewards': isOfReward
      ? faultIn(broken!)
      : broken
        ? skipped()
        : passed(`They ran from ${rewards[0]} to ${rewards.at(-1)}.`),
    'Ends in time': broken
      ? skipped()
      : await endsInTime(games, turnLimit, () => play(host, SEEDS[0], 2 * turnLimit + 10, speaker(0))),
    'Is deterministic': broken
      ? skipped()
      : difference
        ? { status: 'failed', message: difference }
        : passed(`${games.length} games replayed exactly, side by side.`),
    'Uses its seed': broken || difference ? skipped() : usesSeed(scripts),
  };
  return Object.entries(verdicts).map(([check, verdict]) => ({ check, ...verdict }));
}
