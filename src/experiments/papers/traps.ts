/** T3 on the bases that fall into traps. Every arm has the same tokens and its own best settings. */
import { gridOf, mapValues } from '../../core/lists';
import type { Changes } from '../../training/config/edit';
import { presetConfig } from '../../training/presets';
import { measureCuts } from '../beliefs/probe';
import type { Outcome } from '../outcome';
import { FORECAST_CASES, TOKENS, WINS, type ForecastCase } from '../results/claims/t3Forecasts';
import { T3_DIAL } from '../results/dials';
import { CUT_CHANCE, LEARNING_RATE } from '../results/results';
import type { Arm, Experiment, Figures } from './experiment';
import { alongDial, RATE, tunedArm, tuningSeeds, untrainedArms } from './tuning';

const { preset, changes: CONTROLS } = T3_DIAL;
const [CHANCE, LIMIT] = ['truncation.probability', 'faults.turns'];
const RATES = [0.002, 0.003, 0.0045];
const NONE = CONTROLS['No cuts'];
const EVALUATION = { 'evaluation.rollouts': 500 };

/** An arm's own changes, and what it chooses among beside the learning rate. */
type Arms = Record<string, [Changes, Record<string, number[]>?]>;

/** 25 turns are just enough for perfect play on every task. */
const ARMS: Arms = {
  T3: [{}],
  'No cuts': [NONE],
  'Random cuts': [CONTROLS['Random cuts'], { [CHANCE]: [0.02, 0.045, 0.085] }],
  'A fixed turn limit': [NONE, { [LIMIT]: [16, 20, 25] }],
};

/** For the same tokens T3 makes more updates. These controls make about as many, from fewer rollouts each. */
const SMALL_BATCHES: Arms = {
  'No cuts, small batches': [{ ...NONE, 'batch.groups': 2 }],
  'A fixed turn limit, small batches': [{ ...NONE, 'batch.groups': 4 }, ARMS['A fixed turn limit'][1]],
};

function figuresOf({ after, updates }: Outcome, chosen: Changes): Figures {
  const { optimiser, truncation, faults } = presetConfig(preset, chosen);
  return {
    [LEARNING_RATE]: optimiser.learningRate,
    'Turn limit': faults.turns,
    [CUT_CHANCE]: truncation.rule === 'random' ? truncation.probability : 0,
    Updates: updates,
    Reward: after.reward,
  };
}

function cuttingArms(level: Changes, arms: Arms, seeds: number[]): Experiment {
  return mapValues(arms, ([own, axes]) =>
    tunedArm(
      {
        preset,
        changes: { ...level, ...own },
        judged: { [LIMIT]: presetConfig(preset).faults.turns },
        grid: gridOf({ [RATE]: RATES, ...axes }),
        score: ({ reward }) => reward,
        seeds,
      },
      figuresOf,
    ),
  );
}

/** The preset's own level of the dial has every control. */
function cuts(level: Changes, isPresetsOwn: boolean): Experiment {
  const changes = { ...EVALUATION, ...level };
  const untrained = untrainedArms({ preset, changes }, ({ after }) => ({ Reward: after.reward }));
  return {
    ...cuttingArms(changes, isPresetsOwn ? { ...ARMS, ...SMALL_BATCHES } : ARMS, tuningSeeds(isPresetsOwn)),
    ...(isPresetsOwn ? untrained : { 'Base model': untrained['Base model'] }),
  };
}

const forecast =
  ({ preset, changes }: ForecastCase): Arm =>
  async (seed, memo) => {
    const config = presetConfig(preset, { ...changes, seed });
    const numbers = await memo.value(['cuts', config], () => measureCuts({ config }, undefined, 200));
    return { [WINS]: numbers.winsAfterCut, [TOKENS]: numbers.tokensAfterCut };
  };

export const TRAP_EXPERIMENTS: Record<string, Experiment> = {
  ...alongDial(T3_DIAL, cuts),
  forecasts: mapValues(FORECAST_CASES, forecast),
};
