/** CoD against its controls, with both policies. */
import { mapValues } from '../../core/lists';
import type { Changes } from '../../training/config/edit';
import type { Evaluation } from '../../training/evaluate';
import type { TrainedRun } from '../../training/loop';
import { presetConfig } from '../../training/presets';
import { COD_DIAL } from '../results/dials';
import { GRADIENT_ARMS, STABILITY_FIGURES, STALE_SAMPLES } from '../stability';
import { TESTBED_ROLLOUTS, TESTBED_TASKS, TESTBEDS } from '../transfer';
import { BASE_MODELS, changedArms, evaluation, playerArms, type Player } from './contenders';
import type { Arm, Experiment, Figures } from './experiment';

function successes({ successByPosition, reward }: Evaluation): Figures {
  return { 'Task 1': successByPosition![0], 'Task 4': successByPosition![3], Reward: reward };
}

function credit(preset: string, untrained: Record<string, Player>): Experiment {
  return {
    ...playerArms(preset, { CoD: 'trained' }, successes),
    ...changedArms(preset, COD_DIAL.changes, successes),
    ...playerArms(preset, { 'CoD with its note emptied': 'emptyNote', ...untrained }, successes),
  };
}

/** Success on each testbed. The last arm shows what the trained policy does before it has a note. */
function transfer(
  preset: string,
  testbeds: Record<string, Changes>,
  players: Record<string, Player>,
): Experiment {
  const arm =
    (player: Player, position: number): Arm =>
    async (seed, memo) => {
      const figures: Figures = {};
      for (const [title, changes] of Object.entries(testbeds)) {
        const { successByPosition } = await evaluation(memo, preset, player, seed, changes);
        figures[title] = successByPosition!.at(position)!;
      }
      return figures;
    };
  return {
    ...mapValues({ Trained: 'trained', ...players }, (player) => arm(player as Player, -1)),
    'Trained, at task 1': arm('trained', 0),
  };
}

const LONGER = { 'evaluation.tasks': TESTBED_TASKS, 'evaluation.rollouts': TESTBED_ROLLOUTS };
const PAPER_TESTBEDS = Object.fromEntries(
  TESTBEDS.filter(({ title }) => /^(Lake Hard|Alchemy Easy|Terminal.*)$/.test(title)).map(
    ({ title, changes }) => [title, { ...changes, ...LONGER }],
  ),
);

function steadiness(run: TrainedRun): Figures {
  const [early, late, fall, reward] = Object.values(STABILITY_FIGURES).map((figure) => figure(run));
  return { 'Early advantage': early, 'Late advantage': late, 'Largest fall': fall, Reward: reward };
}

function gradients(preset: string, size: Changes = {}): Experiment {
  return mapValues(
    GRADIENT_ARMS,
    (changes) => async (seed, memo) =>
      steadiness(await memo.run(presetConfig(preset, { ...STALE_SAMPLES, ...changes, ...size, seed }))),
  );
}

const onTheLake =
  (preset: string): Arm =>
  async (seed, memo) => {
    const run = await memo.run(presetConfig(preset, { seed }));
    const { successByPosition } = run.after.byEnvironment?.lake ?? run.after;
    return { 'Task 4': successByPosition![3], 'Largest fall': steadiness(run)['Largest fall'] };
  };

const BASE_POLICIES: Record<string, Player> = { 'Base policy': 'base', 'Random play': 'random' };
const HALF = { 'evaluation.rollouts': TESTBED_ROLLOUTS };

export const COD_EXPERIMENTS = {
  lake: credit('cod-lake', BASE_POLICIES),
  alchemy: credit('cod-alchemy', BASE_POLICIES),
  transfer: transfer('cod-lake', PAPER_TESTBEDS, { 'Base policy': 'base' }),
  mixing: { 'Lake and alchemy': onTheLake('cod-mixed'), 'Lake alone': onTheLake('cod-lake') },
  gradients: gradients('cod-alchemy'),
  'lm-lake': credit('lm-cod-lake', BASE_MODELS),
  'lm-alchemy': credit('lm-cod-alchemy', BASE_MODELS),
  'lm-transfer': transfer(
    'lm-cod-lake',
    { 'Lake Hard': { 'lake.level': 'hard', ...HALF }, 'Alchemy Easy': { environment: 'alchemy', ...HALF } },
    { 'Base model at temperature 0.1': 'sharpened', 'Base model': 'base' },
  ),
  'lm-gradients': gradients('lm-cod-alchemy', { updates: 60, 'batch.groups': 4, ...HALF }),
} satisfies Record<string, Experiment>;
