/** T3 on the language model, against controls that may each write as many tokens as T3 did. */
import { mean, range } from '../../core/math';
import { initialCheckpoint } from '../../training/basePolicy';
import type { Changes } from '../../training/config/edit';
import { evaluate, type Evaluation } from '../../training/evaluate';
import { trainingSpecs, trainStep } from '../../training/loop';
import { presetConfig } from '../../training/presets';
import { Runner } from '../../rollouts/runner';
import { localWorkshop, type Workshop } from '../../training/source';
import { BASE_MODELS, playerArms } from './contenders';
import type { Arm, Experiment, Figures, Memo } from './experiment';

const workshopOf = async (preset: string, changes: Changes): Promise<Workshop> =>
  localWorkshop(await Runner.load({ config: presetConfig(preset, changes) }));

/** What the base model writes in a large batch. The seed is none of those that are trained on. */
function tokensAtStart(memo: Memo, preset: string, changes: Changes): Promise<number> {
  return memo.value(['tokens', preset, changes], async () => {
    const workshop = await workshopOf(preset, { ...changes, seed: 0, 'batch.groups': 128 });
    const { base } = await initialCheckpoint(workshop);
    const specs = trainingSpecs(workshop.runner.config, { update: 0 });
    return (await workshop.source.batch(specs, { policy: base })).decisions.logProb.length;
  });
}

/** The candidate under which the base model's rollouts are as long as under T3. They go from long to short. */
async function matching(memo: Memo, preset: string, t3: Changes, candidates: Changes[]): Promise<Changes> {
  const wanted = await tokensAtStart(memo, preset, t3);
  const excess = async (at: number): Promise<number> =>
    (await tokensAtStart(memo, preset, candidates[at])) - wanted;
  let [long, short] = [0, candidates.length - 1];
  while (short - long > 1) {
    const middle = (long + short) >> 1;
    if ((await excess(middle)) > 0) long = middle;
    else short = middle;
  }
  return candidates[Math.abs(await excess(long)) <= Math.abs(await excess(short)) ? long : short];
}

interface Spent {
  reward: number;
  updates: number;
  tokens: number;
  cut: number;
}

/** Trains to the end, or until `budget` tokens are written. It is evaluated uncut, at the full horizon. */
function spend(
  memo: Memo,
  preset: string,
  changes: Changes,
  horizon: Changes,
  budget?: number,
): Promise<Spent> {
  return memo.value(['spend', preset, changes, horizon, budget], async () => {
    const workshop = await workshopOf(preset, changes);
    let checkpoint = await initialCheckpoint(workshop);
    const cuts: number[] = [];
    while (budget ? checkpoint.decisions < budget : checkpoint.update < workshop.runner.config.updates) {
      const progress = await trainStep(workshop, checkpoint, false);
      checkpoint = progress.checkpoint;
      cuts.push(progress.metrics.truncatedShare);
    }
    const { runner, source } = await workshopOf(preset, { ...changes, ...horizon });
    const { reward } = await evaluate(checkpoint.policy.network, runner.config, source);
    return { reward, updates: checkpoint.update, tokens: checkpoint.decisions, cut: mean(cuts) };
  });
}

function cuts(environment: 'numbers' | 'circuits', turns: number, updates: number): Experiment {
  const preset = `lm-t3-${environment}`;
  const limit = `${environment}.turns`;
  const horizon = { [limit]: turns, updates };
  const none = { ...horizon, 'truncation.rule': 'none' };
  const chances = range(20).map((step) => ({
    ...horizon,
    'truncation.rule': 'random',
    'truncation.probability': (step + 1) / 40,
  }));
  const limits = range(turns - 1).map((less) => ({ ...none, [limit]: turns - less }));

  const t3 = (seed: number, memo: Memo): Promise<Spent> => spend(memo, preset, { ...horizon, seed }, horizon);
  const figuresOf = (spent: Spent, changes: Changes): Figures => ({
    'Turn limit': Number(changes[limit]),
    'Cut (%)': 100 * spent.cut,
    Updates: spent.updates,
    'Tokens (k)': spent.tokens / 1000,
    Reward: spent.reward,
  });
  const control =
    (candidates?: Changes[]): Arm =>
    async (seed, memo) => {
      const changes = candidates ? await matching(memo, preset, horizon, candidates) : none;
      const { tokens } = await t3(seed, memo);
      return figuresOf(await spend(memo, preset, { ...changes, seed }, horizon, tokens), changes);
    };
  return {
    T3: async (seed, memo) => figuresOf(await t3(seed, memo), horizon),
    'No cuts': control(),
    'Random cuts': control(chances),
    'A shorter turn limit': control(limits),
  };
}

const reward = ({ reward }: Evaluation): Figures => ({ Reward: reward });
const PLAYERS = { Trained: 'trained', ...BASE_MODELS } as const;

export const LANGUAGE_T3_EXPERIMENTS = {
  'lm-numbers': playerArms('lm-t3-numbers', PLAYERS, reward),
  'lm-circuits': playerArms('lm-t3-circuits', PLAYERS, reward),
  'lm-cuts-numbers-10': cuts('numbers', 10, 100),
  'lm-cuts-numbers-20': cuts('numbers', 20, 100),
  'lm-cuts-circuits-20': cuts('circuits', 20, 50),
} satisfies Record<string, Experiment>;
