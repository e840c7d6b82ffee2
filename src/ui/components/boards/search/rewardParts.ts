import type { Reward } from '../../../../core/rollout';
import { NEUTRAL, SERIES } from '../../colours';

/** SPADER's reward parts, in the order that they stack. */
export const REWARD_PARTS: { name: string; colour: string; of(reward: Reward): number }[] = [
  { name: 'Base', colour: SERIES[1], of: ({ discovery = 0 }) => discovery },
  { name: 'Novelty', colour: SERIES[3], of: ({ novelty = 0 }) => novelty },
  { name: 'F1', colour: SERIES[0], of: ({ outcome = 0, reweighting = 0 }) => outcome + reweighting },
  { name: 'Cost', colour: NEUTRAL, of: ({ cost = 0 }) => cost },
  { name: 'Format', colour: SERIES[2], of: ({ format = 0 }) => format },
];
