/** A rule looks at an episode's turns so far, and gives the reason to cut after the last, if any. */
import { mean } from '../../core/math';
import type { Rng } from '../../core/rng';
import type { Turn } from '../../core/rollout';
import type { TruncationOptions } from './options';
import { lexicalSimilarity } from './similarity';

export interface RuleContext {
  options: TruncationOptions;
  /** The task's own window, and what a stall means in it. */
  stall: { window: number; meaning: string };
  rng: Rng;
}

type Rule = (turns: readonly Turn[], context: RuleContext) => string | undefined;

const MOVEMENT_WINDOW = 4;
export const ADAPTIVE_PERIOD = 6;

const stalls: Rule = (turns, { options, stall }) => {
  const window = options.window || stall.window;
  const inARow = options.counting === 'in-a-row';
  const counted = (inARow ? turns.slice(-window) : turns).filter((turn) => turn.signals?.stalled);
  return counted.length < window
    ? undefined
    : `${stall.meaning}: ${window} ${inARow ? 'in a row' : 'in total'}`;
};

const movement: Rule = (turns, { options }) => {
  const window = options.window || MOVEMENT_WINDOW;
  const moves = turns.flatMap((turn) => turn.signals?.move ?? []).slice(-window);
  if (moves.length < window || mean(moves) >= options.threshold) return undefined;
  return `the estimate's last ${window} moves average ${mean(moves).toFixed(3)}, below ${options.threshold.toFixed(3)}`;
};

const RULES: Record<TruncationOptions['rule'], Rule> = {
  none: () => undefined,
  t3: (turns, context) => (context.options.signal === 'ground-truth' ? stalls : movement)(turns, context),
  redundancy(turns, { options }) {
    const latest = turns[turns.length - 1].action;
    const twin = turns
      .slice(0, -1)
      .findIndex((turn) => !turn.masked && lexicalSimilarity(turn.action, latest) > options.similarity);
    return twin < 0 ? undefined : `the action repeats the wording of turn ${twin + 1}`;
  },
  random: (_, { options, rng }) => (rng.chance(options.probability) ? 'a random cut' : undefined),
};

export function reasonToCut(turns: readonly Turn[], context: RuleContext): string | undefined {
  return turns[turns.length - 1].signals?.exempt ? undefined : RULES[context.options.rule](turns, context);
}
