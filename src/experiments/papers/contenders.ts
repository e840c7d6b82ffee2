/** A preset's run, evaluated again: on other tasks, or with another player. */
import { shapesOf, type LanguageModel } from '../../policies/language/model';
import type { Changes } from '../../training/config/edit';
import type { Evaluation } from '../../training/evaluate';
import { presetConfig } from '../../training/presets';
import { evaluateContender, evaluationConfig, type Contender } from '../transfer';
import { mapValues, type Arm, type Experiment, type Figures, type Memo } from './experiment';

export type Player = Contender | 'sharpened';

/** The same model at a tenth of the temperature: what sharpening alone gives, with no learning. */
function sharpened(model: LanguageModel): LanguageModel {
  const [rows, columns] = shapesOf(model).head;
  const head = model.weights.length - rows * columns;
  return { ...model, weights: model.weights.map((weight, at) => (at < head ? weight : 10 * weight)) };
}

export function evaluation(
  memo: Memo,
  preset: string,
  player: Player,
  seed: number,
  changes: Changes = {},
): Promise<Evaluation> {
  return memo.value(['evaluation', preset, player, changes, seed], async () => {
    const { config, checkpoint, random, before, after } = await memo.run(presetConfig(preset, { seed }));
    const known: Partial<Record<Player, Evaluation>> = { random, base: before, trained: after };
    if (Object.keys(changes).length === 0 && known[player]) return known[player];
    const setup = { config: evaluationConfig(config, changes) };
    const { base, policy } = checkpoint;
    if (player !== 'sharpened') return evaluateContender(player, setup, { base, trained: policy.network });
    return evaluateContender('trained', setup, { base, trained: sharpened(base as LanguageModel) });
  });
}

export function playerArms(
  preset: string,
  players: Record<string, Player>,
  figuresOf: (evaluation: Evaluation) => Figures,
): Experiment {
  return mapValues(
    players,
    (player): Arm =>
      async (seed, memo) =>
        figuresOf(await evaluation(memo, preset, player, seed)),
  );
}

export const BASE_MODELS: Record<string, Player> = {
  'Base model at temperature 0.1': 'sharpened',
  'Base model': 'base',
  'Random play': 'random',
};
