/** A preset's run, evaluated again: on other tasks, or with another player. */
import { mapValues } from '../../core/lists';
import type { Changes } from '../../training/config/edit';
import type { Evaluation } from '../../training/evaluate';
import { presetConfig } from '../../training/presets';
import { trainToOutcome } from '../outcome';
import { evaluateContender, evaluationConfig, type Contender } from '../transfer';
import type { Experiment, Figures, Memo } from './experiment';

export type Player = Contender | 'sharpened';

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
    const cooled: Changes = player === 'sharpened' ? { 'evaluation.temperature': 0.1 } : {};
    const setup = { config: evaluationConfig(config, { ...changes, ...cooled }) };
    const policies = { base: checkpoint.base, trained: checkpoint.policy.network };
    return evaluateContender(player === 'sharpened' ? 'base' : player, setup, policies);
  });
}

export function playerArms(
  preset: string,
  players: Record<string, Player>,
  figuresOf: (evaluation: Evaluation) => Figures,
): Experiment {
  return mapValues(
    players,
    (player) => async (seed, memo) => figuresOf(await evaluation(memo, preset, player, seed)),
  );
}

/** The preset trained with each set of changes. These arms need neither its weights nor its baselines. */
export function changedArms(
  preset: string,
  arms: Record<string, Changes>,
  figuresOf: (evaluation: Evaluation) => Figures,
): Experiment {
  return mapValues(arms, (changes) => async (seed, memo) => {
    const config = presetConfig(preset, { ...changes, seed });
    return figuresOf(
      await memo.value(['final', config], async () => (await trainToOutcome({ config }, 1, false)).after),
    );
  });
}

export const BASE_MODELS: Record<string, Player> = {
  'Base model at temperature 0.1': 'sharpened',
  'Base model': 'base',
  'Random play': 'random',
};
