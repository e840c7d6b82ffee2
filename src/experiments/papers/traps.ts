/** T3 on the bases that fall into traps. Every arm has the same tokens and its own best settings. */
import type { Changes } from '../../training/config/edit';
import { presetConfig } from '../../training/presets';
import { measureCuts } from '../beliefs/probe';
import type { Outcome } from '../outcome';
import { T3_DIAL } from '../results/claims/t3Dial';
import { FORECAST_CASES, TOKENS, WINS, type ForecastCase } from '../results/claims/t3Forecasts';
import type { Level } from '../results/dials';
import { mapValues, type Arm, type Experiment, type Figures } from './experiment';
import { gridOf, tunedArm, tuningSeeds, untrainedArm } from './tuning';

const { preset } = T3_DIAL;
const [RATE, CHANCE, LIMIT] = ['optimiser.learningRate', 'truncation.probability', 'faults.turns'];
const RATES = [0.002, 0.003, 0.0045];
const NONE = { 'truncation.rule': 'none' };
const EVALUATION = { 'evaluation.rollouts': 500 };

/** An arm's own changes, and what it chooses among beside the learning rate. */
type Arms = Record<string, [Changes, Record<string, number[]>?]>;

/** 25 turns are just enough for perfect play on every task. */
const ARMS: Arms = {
  T3: [{}],
  'No cuts': [NONE],
  'Random cuts': [{ 'truncation.rule': 'random' }, { [CHANCE]: [0.02, 0.045, 0.085] }],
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
    'Learning rate': optimiser.learningRate,
    'Turn limit': faults.turns,
    'Chance of a cut': truncation.rule === 'random' ? truncation.probability : 0,
    Updates: updates,
    Reward: after.reward,
  };
}

function tunedArms(level: Changes, arms: Arms, seeds: number[]): Experiment {
  return mapValues(arms, ([own, axes]) =>
    tunedArm(
      {
        preset,
        changes: { ...EVALUATION, ...level, ...own },
        judged: { [LIMIT]: presetConfig(preset).faults.turns },
        grid: gridOf({ [RATE]: RATES, ...axes }),
        score: ({ reward }) => reward,
        seeds,
      },
      figuresOf,
    ),
  );
}

const untrained = (level: Changes, temperature: number): Arm =>
  untrainedArm({ preset, changes: { ...EVALUATION, ...level } }, temperature, ({ after }) => ({
    Reward: after.reward,
  }));

/** The preset's own level of the dial has every control. */
function cuts({ experiment, changes }: Level): Experiment {
  const isPresetsOwn = experiment === 'lm-traps';
  const seeds = tuningSeeds(isPresetsOwn);
  const more = {
    ...tunedArms(changes, SMALL_BATCHES, seeds),
    'Base model at temperature 0.1': untrained(changes, 0.1),
  };
  return {
    ...tunedArms(changes, ARMS, seeds),
    ...(isPresetsOwn && more),
    'Base model': untrained(changes, 1),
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
  ...Object.fromEntries(T3_DIAL.levels.map((level) => [level.experiment, cuts(level)])),
  forecasts: mapValues(FORECAST_CASES, forecast),
};
