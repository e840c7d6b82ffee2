import { mean } from '../../../core/math';
import type { Rule } from '../rule';

const MOVEMENT_WINDOW = 4;
/** For recorded rollouts of an environment that the lab does not know. */
const ANY_STALL = { window: 3, meaning: 'turns without progress' };

const stalls: Rule['check'] = (turns, { options, stall = ANY_STALL }) => {
  const window = options.window || stall.window;
  const inARow = options.counting === 'in-a-row';
  const counted = (inARow ? turns.slice(-window) : turns).filter((turn) => turn.signals?.stalled);
  return counted.length < window
    ? undefined
    : `${stall.meaning}: ${window} ${inARow ? 'in a row' : 'in total'}`;
};

const movement: Rule['check'] = (turns, { options }) => {
  const window = options.window || MOVEMENT_WINDOW;
  const moves = turns.flatMap((turn) => turn.signals?.move ?? []).slice(-window);
  if (moves.length < window || mean(moves) >= options.threshold) return undefined;
  return `the estimate's last ${window} moves average ${mean(moves).toFixed(3)}, below ${options.threshold.toFixed(3)}`;
};

export const t3: Rule = {
  name: 't3',
  title: "T3: the task's own rule",
  reads: 'signals',
  strict: true,
  uses: ['afterCut', 'window', 'counting', 'signal', 'threshold', 'quantile'],
  check: (turns, context) => (context.options.signal === 'ground-truth' ? stalls : movement)(turns, context),
};
