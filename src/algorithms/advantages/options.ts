import {
  byName,
  choiceSetting,
  sectionOf,
  switchSetting,
  titlesOf,
  type OptionsOf,
  type Section,
} from '../../core/settings';
import type { Estimator, Need } from './estimator';
import { BUILT_IN_ESTIMATORS } from './registry';

export type Estimators = Record<string, Estimator>;

export const ESTIMATORS: Estimators = byName<Estimator>([...BUILT_IN_ESTIMATORS]);

export type CreditOptions = { estimator: string; reweight: boolean; whiten: boolean } & OptionsOf<
  (typeof BUILT_IN_ESTIMATORS)[number]
>;

/** The config's `credit` section. */
export function creditSection(estimators: Estimators): Section<CreditOptions> {
  const shared = {
    estimator: choiceSetting({
      title: 'Credit',
      help: 'How rewards become each turn’s advantage.',
      choices: titlesOf(estimators),
      initial: 'grpo',
    }),
    reweight: switchSetting({
      title: 'Adaptive reweighting',
      help: 'When the mean advantage is negative, weight by exp(A/T), with T chosen to bring it to zero.',
      initial: false,
    }),
    whiten: switchSetting({
      title: 'Whitening',
      help: 'Shift and scale advantages to mean 0 and variance 1 over the batch.',
      initial: false,
    }),
  };
  return sectionOf(shared, estimators);
}

export const creditOptions = creditSection(ESTIMATORS);

export function needsOf(credit: CreditOptions, estimators = ESTIMATORS): Need[] {
  const { needs, moreNeeds } = estimators[credit.estimator];
  return moreNeeds ? [...needs, ...moreNeeds(credit)] : needs;
}

export function usesCritic(credit: CreditOptions, estimators = ESTIMATORS): boolean {
  return needsOf(credit, estimators).includes('critic');
}

/** Whether it plays on from turns, which needs the policy and the environment. */
export function usesForks({ needs }: Pick<Estimator, 'needs'>): boolean {
  return needs.includes('forks') || needs.includes('truth');
}
