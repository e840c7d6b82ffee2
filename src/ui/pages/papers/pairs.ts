/** Each paper's method and the control to train beside it, with the settings that were tuned for the results file. */
import { LAST_POSITION, REWARD, taskMeasure, type Measure } from '../../../experiments/measures';
import { DIALS, type PaperName } from '../../../experiments/results/dials';
import { tunedSettings } from '../../../experiments/results/gains';
import results from '../../../experiments/results/results.data.json';
import type { Config } from '../../../training/config/schema';
import { presetConfig } from '../../../training/presets';
import type { PlannedVariant } from '../../components/comparison/sessions';

interface Pair {
  /** The weakness, and what the method does about it. */
  pitch: string;
  task: string;
  lookFor: string;
  /** The name in a sentence of the dial's first control. */
  inWords: string;
  measure: Measure;
}

export const PAIRS: Record<PaperName, Pair> = {
  t3: {
    pitch: 'The model gets stuck, and wastes the rest of its turns. T3 cuts a stuck rollout short.',
    task: 'One of 24 parts is broken. The model tests them in order, and each kind of part answers to only one meter.',
    lookFor: 'T3 climbs, while the run with no cuts spends them stuck.',
    inWords: 'no cuts',
    measure: REWARD,
  },
  spader: {
    pitch: 'The model stops at the easy answers. SPADER pays each search for the rare ones that it finds.',
    task: 'The model must list the 12 animals of an island. Only the links tagged “deep” lead to the rare ones.',
    lookFor: 'SPADER pulls away as it learns which link to follow.',
    inWords: 'GRPO',
    measure: taskMeasure('f1'),
  },
  cod: {
    pitch: 'The model leaves its notes blank. CoD credits a note with the tasks that come after it.',
    task: 'The model crosses four lakes. It is never told which code moves it which way, and only its note carries over.',
    lookFor: 'CoD climbs as its notes fill in, and per-task credit does not.',
    inWords: 'per-task credit',
    measure: LAST_POSITION,
  },
};

export interface Plan {
  base: Config;
  variants: PlannedVariant[];
}

/** `level` counts along the paper's dial from 0. */
export function planOf(paper: PaperName, level: number): Plan {
  const { preset, method, controls, changes, levels } = DIALS[paper];
  return {
    base: presetConfig(preset, { ...levels[level].changes, 'evaluation.rollouts': 500 }),
    variants: [method, controls[0]].map((label) => ({
      label,
      changes: { ...changes[label], ...tunedSettings(results, levels[level], label) },
    })),
  };
}
