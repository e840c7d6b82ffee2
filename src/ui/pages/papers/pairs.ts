/** Each paper's method and the control to train beside it, with the settings that were tuned for the results file. */
import { LAST_POSITION, REWARD, taskMeasure, type Measure } from '../../../experiments/measures';
import { DIALS, tunedSettings, type PaperName } from '../../../experiments/results/gains';
import results from '../../../experiments/results/results.data.json';
import type { Changes } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import { presetConfig } from '../../../training/presets';
import type { PlannedVariant } from '../../components/comparison/sessions';

interface Pair {
  /** The weakness, and what the method does about it. */
  pitch: string;
  task: string;
  lookFor: string;
  /** The control's arm in the results file, its name in a sentence, and its settings. */
  control: string;
  inWords: string;
  changes: Changes;
  measure: Measure;
}

export const PAIRS: Record<PaperName, Pair> = {
  t3: {
    pitch: 'The model gets stuck, and wastes the rest of its turns. T3 cuts a stuck rollout short.',
    task: 'One of 24 parts is broken. The model tests them in order, and each kind of part answers to only one meter.',
    lookFor: 'T3 climbs, while the run with no cuts spends them stuck.',
    control: 'No cuts',
    inWords: 'no cuts',
    changes: { 'truncation.rule': 'none' },
    measure: REWARD,
  },
  spader: {
    pitch: 'The model stops at the easy answers. SPADER pays each search for the rare ones that it finds.',
    task: 'The model must list the 12 animals of an island. Only the links tagged “deep” lead to the rare ones.',
    lookFor: 'SPADER pulls away as it learns which link to follow.',
    control: 'GRPO',
    inWords: 'GRPO',
    changes: { 'credit.estimator': 'grpo', 'rewards.discovery': 0, 'rewards.novelty': 0 },
    measure: taskMeasure('f1'),
  },
  cod: {
    pitch: 'The model leaves its notes blank. CoD credits a note with the tasks that come after it.',
    task: 'The model crosses four lakes. It is never told which code moves it which way, and only its note carries over.',
    lookFor: 'CoD climbs as its notes fill in, and per-task credit does not.',
    control: 'Per task',
    inWords: 'per-task credit',
    changes: { 'credit.estimator': 'per-task' },
    measure: LAST_POSITION,
  },
};

export interface Plan {
  base: Config;
  variants: PlannedVariant[];
}

/** `level` counts along the paper's dial from 0. */
export function planOf(paper: PaperName, level: number): Plan {
  const { preset, method, levels } = DIALS[paper];
  const { control, changes } = PAIRS[paper];
  const variant = (label: string, own: Changes): PlannedVariant => ({
    label,
    changes: { ...own, ...tunedSettings(results, levels[level], label) },
  });
  return {
    base: presetConfig(preset, { ...levels[level].changes, 'evaluation.rollouts': 500 }),
    variants: [variant(method, {}), variant(control, changes)],
  };
}
