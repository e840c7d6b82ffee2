/** A preset's run, evaluated again: on other tasks, or with another player. */
import type { Changes } from '../../training/config/edit';
import type { Evaluation } from '../../training/evaluate';
import { presetConfig } from '../../training/presets';
import { evaluateContender, evaluationConfig, type Contender } from '../transfer';
import { mapValues, type Arm, type Experiment, type Figures, type Memo } from './experiment';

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
