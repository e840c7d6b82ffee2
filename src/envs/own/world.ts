/** A user's environment as a world. A task is a seed, an observation is text, and an action is the raw reply. */
import { sum } from '../../core/math';
import { ROUNDING, type Reward } from '../../core/rollout';
import type { Game, TextInterface, World } from '../contract';
import type { Host } from './host';
import { readOpening, readResult, type Opening, type Result } from './results';

const LARGEST_SEED = 2 ** 31 - 1;

interface Seen {
  text: string;
  rules: string;
}

/** It puts each task's seed in the run file. */
export interface OwnBoard {
  seed: number;
  /** Only where the environment gave one. */
  state?: string;
}

const text: TextInterface<Seen, string> = {
  rules: (first) => first.rules,
  // Some servers refuse an empty message. The environment knows its own limit, but not that a rule cut it short.
  observation: (seen, { turn, stepLimit, mustAnswer }) =>
    (seen.text || '(no observation)') +
    (mustAnswer && turn < stepLimit - 1 ? '\n\nThis is your last turn.' : ''),
  parse: (reply) => reply,
  format: (reply) => reply,
  choices: () => [],
  closing: (last) => last.text,
};

/** Parts add up to the reward, so what they leave out becomes one more. */
function partsOf(reward: number, parts: Reward): Reward {
  const amounts = Object.values(parts);
  const rest = reward - sum(amounts);
  if (Math.abs(rest) <= ROUNDING * sum(amounts.map(Math.abs))) return parts;
  return { ...parts, outcome: (parts.outcome ?? 0) + rest };
}

async function startGame(host: Host, seed: number): Promise<Game<Seen, string>> {
  const session = await host(seed);
  let opening: Opening;
  try {
    opening = readOpening(session.opening);
  } catch (error) {
    session.close();
    throw error;
  }
  let latest: Opening | Result = opening;
  let hasFound = false;
  return {
    observe: () => ({ text: latest.observation ?? '', rules: opening.rules ?? '' }),
    async step(reply) {
      const result = (latest = readResult(await session.step(reply)));
      const { reward, done, success, parts, stalled, found, queries } = result;
      const signals = Object.entries({ stalled, found, queries }).filter(([, value]) => value != null);
      hasFound ||= found != null;
      return {
        reward,
        parts: parts ? partsOf(reward, parts) : undefined,
        stop: done ? ((success ?? reward > 0) ? 'success' : 'failure') : undefined,
        signals: signals.length > 0 ? Object.fromEntries(signals) : undefined,
      };
    },
    board: (): OwnBoard => ({ seed, state: latest.state }),
    state: () => latest.state,
    metrics(): Record<string, number> {
      const goldCount = opening.goldCount ?? (hasFound ? 1 : undefined);
      return goldCount === undefined ? {} : { goldCount };
    },
    close: () => session.close(),
  };
}

export function ownWorld(host: Host, turnLimit: number): World<number, Seen, string> {
  return {
    stepLimit: turnLimit,
    createTasks: (rng, count) => Array.from({ length: count }, () => rng.integer(0, LARGEST_SEED)),
    start: (seed) => startGame(host, seed),
    text,
  };
}
