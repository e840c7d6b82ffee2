import * as z from 'zod';
import { choiceSetting, numberSetting, switchSetting, titlesOf } from '../../core/settings';

/** Kept apart from the estimators themselves, so that the page can list them without loading tfjs. */
export const ESTIMATOR_CATALOG = {
  cod: { title: 'CoD', summary: 'Each episode earns the mean reward of the tasks still to come.' },
  'per-task': { title: 'Per task', summary: 'Each episode earns its own reward only.' },
  'whole-sequence': {
    title: 'Whole sequence',
    summary: 'Every episode earns the mean reward of the whole sequence.',
  },
  spa: { title: 'SPA', summary: "Each turn's discounted return, against its peers at the same step." },
  grpo: {
    title: 'GRPO',
    summary: "The rollout's total reward, less the group's mean, over the group's spread.",
  },
  'dr-grpo': { title: 'Dr. GRPO', summary: "The rollout's total reward, less the group's mean." },
  rloo: { title: 'RLOO', summary: "The rollout's total reward, less the mean of the other rollouts." },
  gae: { title: 'GAE', summary: "Each turn's λ-return, less a learned critic's value." },
};
export type EstimatorName = keyof typeof ESTIMATOR_CATALOG;

/** How each trainer scales GRPO: the standard deviation's lost degrees of freedom, and what it adds. */
export const NORMALISATIONS = {
  verl: { title: 'verl: sample std + 1e-6', lostDegrees: 1, epsilon: 1e-6 },
  trl: { title: 'TRL: sample std + 1e-4', lostDegrees: 1, epsilon: 1e-4 },
  art: { title: 'ART: population std + 1e-6', lostDegrees: 0, epsilon: 1e-6 },
};

export const creditOptions = z.strictObject({
  estimator: choiceSetting({
    title: 'Credit',
    help: 'How rewards become each turn’s advantage.',
    choices: titlesOf(ESTIMATOR_CATALOG),
    initial: 'grpo',
  }),
  reweight: switchSetting({
    title: 'Adaptive reweighting',
    help: 'When the mean advantage is negative, weight by exp(A/T), with T chosen to bring it to zero.',
    initial: false,
  }),
  gamma: numberSetting({
    title: 'Discount γ',
    help: 'What a reward loses per turn of delay, in SPA and GAE.',
    min: 0,
    max: 1,
    initial: 1,
  }),
  lambda: numberSetting({
    title: 'GAE λ',
    help: '0 trusts the critic after one turn; 1 trusts the rewards.',
    min: 0,
    max: 1,
    initial: 1,
  }),
  normalisation: choiceSetting({
    title: 'GRPO scaling',
    help: "Whose formula divides by the group's spread.",
    choices: titlesOf(NORMALISATIONS),
    initial: 'verl',
  }),
  scaleByStd: switchSetting({
    title: 'SPA std scaling',
    help: 'Divide by the spread of the peers at that step.',
    initial: true,
  }),
  livePeersOnly: switchSetting({
    title: 'SPA live peers only',
    help: 'Leave finished rollouts out of the baseline, instead of counting them as 0.',
    initial: false,
  }),
  whiten: switchSetting({
    title: 'Whitening',
    help: 'Shift and scale advantages to mean 0 and variance 1 over the batch.',
    initial: false,
  }),
});
export type CreditOptions = z.output<typeof creditOptions>;

export function usesCritic({ estimator }: CreditOptions): boolean {
  return estimator === 'gae';
}
