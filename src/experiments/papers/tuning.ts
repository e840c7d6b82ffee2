/** Fair arms: each gets the best of its own settings, chosen on seeds that no result is reported on. */
import { mean } from '../../core/math';
import type { Changes } from '../../training/config/edit';
import type { Evaluation } from '../../training/evaluate';
import { presetConfig } from '../../training/presets';
import { trainToOutcome, type Outcome } from '../outcome';
import type { Arm, Figures, Memo } from './experiment';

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

/** Every combination: `gridOf({ 'optimiser.learningRate': [1e-3, 2e-3], 'truncation.probability': [0.1, 0.2] })`. */
export function gridOf(axes: Record<string, Changes[string][]>): Changes[] {
  return Object.entries(axes).reduce<Changes[]>(
    (grid, [path, values]) => grid.flatMap((point) => values.map((value) => ({ ...point, [path]: value }))),
    [{}],
  );
}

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

export function tunedArm(tuning: Tuning, figuresOf: (outcome: Outcome, chosen: Changes) => Figures): Arm {
  return async (seed, memo) => {
    const training = await tuned(memo, tuning);
    return figuresOf(await outcomeOf(memo, training, seed), training.changes);
  };
}

/** The preset's base model with no training, sampled at this temperature. */
export function untrainedArm(
  { preset, changes }: Training,
  temperature: number,
  figuresOf: (outcome: Outcome, chosen: Changes) => Figures,
): Arm {
  const frozen = { ...changes, updates: 0, 'evaluation.temperature': temperature };
  return async (seed, memo) => figuresOf(await outcomeOf(memo, { preset, changes: frozen }, seed), frozen);
}
