/** What a step can show besides charts. Some views measure numbers of their own, which its text can then name. */
import { OWN } from '../../../algorithms/advantages/methods/own';
import { ESTIMATORS, usesForks } from '../../../algorithms/advantages/options';
import type { Interval } from '../../../core/statistics';
import { ENVIRONMENTS } from '../../../envs/registry';
import { LANGUAGE_POLICY } from '../../../policies/language/model';
import type { Config } from '../../../training/config/schema';
import type { Quantity } from './quantities';

/** What a view measured, by name. */
export type Reported = Record<string, Interval>;

export interface ViewKind {
  /** What it reports, by name. The step's explanation waits for the report. */
  reports?: Record<string, Omit<Quantity, 'score'>>;
  /** It shows a log that comes with the lab, so its step trains nothing. */
  isRecorded?: boolean;
  /** Why it cannot show a run with this config. */
  refusal?(config: Config): string | undefined;
}

export const ENDINGS = {
  uncut: 'with no cut',
  'forced-answer': 'with a forced answer',
  'zero-reward': 'with zero reward after the cut',
  bootstrap: 'with a bootstrap',
};

const scorecard = Object.values(ESTIMATORS)
  .filter((estimator) => estimator.name !== OWN && !usesForks(estimator))
  .flatMap(({ name, title }) => [
    [
      `agreement:${name}`,
      { title: `Share of clear turns with the right sign, for ${title}`, digits: 0, isShare: true },
    ],
    [`bias:${name}`, { title: `Gradient bias of ${title}`, digits: 2 }],
  ]);

const frozen = Object.entries(ENDINGS).flatMap(([ending, words]) =>
  ['failures', 'successes'].map((kind) => [
    `${kind}:${ending}`,
    { title: `Early credit of ${kind} ${words}`, digits: 2 },
  ]),
);

const KINDS = {
  rewards: {},
  returns: {},
  advantages: {},
  'credit-map': {},
  tokens: {
    refusal: ({ policy }) =>
      policy.kind === LANGUAGE_POLICY ? undefined : 'its policy is no language model',
  },
  endings: {},
  scorecard: { reports: Object.fromEntries(scorecard) },
  'frozen-cuts': {
    reports: Object.fromEntries(frozen),
    refusal: ({ environment }) =>
      ENVIRONMENTS[environment].stall ? undefined : `${ENVIRONMENTS[environment].title} has no T3 rule`,
  },
} satisfies Record<string, ViewKind>;

export type ViewName = keyof typeof KINDS;
export const VIEW_KINDS: Record<ViewName, ViewKind> = KINDS;
