/** Fair arms: each gets the best of its own settings, chosen on seeds that no result is reported on. */
import { mapValues } from '../../core/lists';
import { mean } from '../../core/math';
import type { Changes } from '../../training/config/edit';
import type { Evaluation } from '../../training/evaluate';
import { presetConfig } from '../../training/presets';
import { trainToOutcome, type Outcome } from '../outcome';
import type { Dial } from '../results/dials';
import { LEARNING_RATE } from '../results/results';
import type { Arm, Experiment, Figures, Memo } from './experiment';

/** One way to train a preset. */
export interface Training {
  preset: string;
  changes: Changes;
  /** What its evaluation changes again, such as a turn limit that only training had. */
  judged?: Changes;
}

export interface Tuning extends Training {
  /** The settings to choose among. */
  grid: Changes[];
  /** What the choice raises. */
  score(after: Evaluation): number;
  /** The seeds that it is chosen on. */
  seeds: number[];
}

/** A preset's own experiment chooses on two seeds. The others choose on one, which saves a third of their time. */
export const tuningSeeds = (isPresetsOwn: boolean): number[] => (isPresetsOwn ? [101, 102] : [101]);

export function outcomeOf(memo: Memo, { preset, changes, judged }: Training, seed: number): Promise<Outcome> {
  const config = presetConfig(preset, { ...changes, seed });
  const evaluated = presetConfig(preset, { ...changes, ...judged, seed });
  return memo.value(['outcome', config, evaluated], () =>
    trainToOutcome({ config }, 1, false, undefined, evaluated),
  );
}

/** The training with the grid's best settings among its changes. */
export async function tuned(memo: Memo, { grid, score, seeds, ...training }: Tuning): Promise<Training> {
  const candidates = grid.map((point) => ({ ...training, changes: { ...training.changes, ...point } }));
  const scores: number[] = [];
  for (const candidate of candidates) {
    const own: number[] = [];
    for (const seed of seeds) own.push(score((await outcomeOf(memo, candidate, seed)).after));
    scores.push(mean(own));
  }
  return candidates[scores.indexOf(Math.max(...scores))];
}

export const RATE = 'optimiser.learningRate';

type FiguresOf = (outcome: Outcome, chosen: Changes) => Figures;

export function tunedArm(tuning: Tuning, figuresOf: FiguresOf): Arm {
  return async (seed, memo) => {
    const training = await tuned(memo, tuning);
    return figuresOf(await outcomeOf(memo, training, seed), training.changes);
  };
}

/** An arm for each set of changes, whose figures include the learning rate that it chose. */
export function tunedArms(tuning: Tuning, arms: Record<string, Changes>, figuresOf: FiguresOf): Experiment {
  return mapValues(arms, (own) =>
    tunedArm({ ...tuning, changes: { ...tuning.changes, ...own } }, (outcome, chosen) => ({
      ...figuresOf(outcome, chosen),
      [LEARNING_RATE]: Number(chosen[RATE]),
    })),
  );
}

/** The preset's base model with no training: sampled cold, and as it is. */
export function untrainedArms({ preset, changes }: Training, figuresOf: FiguresOf): Experiment {
  return mapValues({ 'Base model at temperature 0.1': 0.1, 'Base model': 1 }, (temperature): Arm => {
    const frozen = { ...changes, updates: 0, 'evaluation.temperature': temperature };
    return async (seed, memo) => figuresOf(await outcomeOf(memo, { preset, changes: frozen }, seed), frozen);
  });
}

/** An experiment at each level of a dial. The last level is the preset's own. */
export function alongDial(
  { levels }: Dial,
  at: (changes: Changes, isPresetsOwn: boolean) => Experiment,
): Record<string, Experiment> {
  return Object.fromEntries(
    levels.map((level) => [level.experiment, at(level.changes, level === levels.at(-1))]),
  );
}
