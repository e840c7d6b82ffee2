/** T3 on the language model, against controls that may each write as many tokens as T3 did. */
import { range } from '../../core/math';
import type { Changes } from '../../training/config/edit';
import type { Evaluation } from '../../training/evaluate';
import { LocalPolicy } from '../../training/players/local';
import { presetConfig } from '../../training/presets';
import { trainingSpecs } from '../../training/specs';
import type { Outcome } from '../outcome';
import { outcomeOf } from './tuning';
import { BASE_MODELS, playerArms } from './contenders';
import type { Arm, Experiment, Figures, Memo } from './experiment';

/** What the base model writes in a large batch. The seed is none of those that are trained on. */
function tokensAtStart(memo: Memo, preset: string, changes: Changes): Promise<number> {
  return memo.value(['tokens', preset, changes], async () => {
    const config = presetConfig(preset, { ...changes, seed: 0, 'batch.groups': 128 });
    const policy = await LocalPolicy.open({ config });
    return (await policy.play(trainingSpecs(config))).decisions.logProb.length;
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

  const t3 = (seed: number, memo: Memo): Promise<Outcome> =>
    outcomeOf(memo, { preset, changes: horizon }, seed);
  const figuresOf = (spent: Outcome, changes: Changes): Figures => ({
    'Turn limit': Number(changes[limit]),
    'Cut (%)': 100 * spent.truncatedShare,
    Updates: spent.updates,
    'Tokens (k)': spent.tokens / 1000,
    Reward: spent.after.reward,
  });
  const control =
    (candidates?: Changes[]): Arm =>
    async (seed, memo) => {
      const changes = candidates ? await matching(memo, preset, horizon, candidates) : none;
      const { tokens } = await t3(seed, memo);
      // It stops on the tokens alone, and is evaluated at the full horizon.
      const budget = { ...changes, updates: 1_000_000, maxTokens: tokens };
      return figuresOf(await outcomeOf(memo, { preset, changes: budget, judged: horizon }, seed), changes);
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
