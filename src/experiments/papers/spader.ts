/** SPADER against GRPO, and its ablations at both discounts. */
import type { Changes } from '../../training/config/edit';
import type { Evaluation } from '../../training/evaluate';
import { changedArms, playerArms } from './contenders';
import type { Experiment, Figures } from './experiment';

const PRESET = 'spader-search';

const GRPO: Changes = { 'credit.estimator': 'grpo', 'loss.objective': 'clipped' };
const PAPER: Changes = { 'credit.gamma': 0.9 };

const CONTROLS: Record<string, Changes> = {
  // As in the authors' baseline, the tool cost and the format penalty stay.
  GRPO: { ...GRPO, 'rewards.discovery': 0, 'rewards.novelty': 0 },
  "GRPO with SPADER's reward": GRPO,
  'No novelty premium': { 'rewards.novelty': 0 },
  'SPADER at γ = 0.9': PAPER,
  'No novelty premium at γ = 0.9': { ...PAPER, 'rewards.novelty': 0 },
  'No base reward at γ = 0.9': { ...PAPER, 'rewards.discovery': 0 },
};

function scores({ metrics, turns }: Evaluation): Figures {
  return {
    Recall: metrics.recall,
    Precision: metrics.precision,
    F1: metrics.f1,
    'Tail recall': metrics.tailRecall,
    Retrieved: metrics.retrievedRecall,
    Turns: turns,
  };
}

export const SPADER_EXPERIMENTS = {
  search: {
    ...playerArms(PRESET, { SPADER: 'trained' }, scores),
    ...changedArms(PRESET, CONTROLS, scores),
    ...playerArms(PRESET, { 'Random play': 'random' }, scores),
  },
} satisfies Record<string, Experiment>;
