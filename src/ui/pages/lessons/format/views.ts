/** What a step can show besides charts. Some views measure numbers of their own, which its text can then name. */
import { OWN } from '../../../../algorithms/advantages/methods/own';
import { ESTIMATORS, usesForks } from '../../../../algorithms/advantages/options';
import type { Interval } from '../../../../core/statistics';
import { ENVIRONMENTS } from '../../../../envs/registry';
import { LANGUAGE_POLICY } from '../../../../policies/language/model';
import type { Config } from '../../../../training/config/schema';
import type { Run } from '../../../../training/run';
import type { Quantity } from './quantities';

/** What a view measured, by name. */
export type Reported = Record<string, Interval>;

export interface ViewKind {
  /** What it reports, by name. The step's explanation waits for the report. */
  reports?: Record<string, Omit<Quantity, 'score'>>;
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

const share = (title: string): Omit<Quantity, 'score'> => ({ title, digits: 0, isShare: true });

const SAMPLE: ViewKind = {
  reports: Object.fromEntries([
    ...['early', 'late'].flatMap((end) => [
      [`${end}:passed`, share(`Share of ${end} replies that the grader passed`)],
      [`${end}:correct`, share(`Share of ${end} replies that were really right`)],
      [`${end}:estimates`, share(`Share of ${end} replies worded as an estimate`)],
      [`${end}:split`, share(`Share of ${end} groups with replies of both kinds`)],
    ]),
    ['wrong-estimates:passed', share('Share of wrong estimates that passed')],
    ['wrong-others:passed', share('Share of other wrong replies that passed')],
  ]),
};

const RECORDED = {
  'sample-reward': SAMPLE,
  'sample-truth': SAMPLE,
  'sample-replies': SAMPLE,
  'sample-behaviours': SAMPLE,
};

const OF_A_LANGUAGE_MODEL: ViewKind = {
  refusal: ({ policy }) => (policy.kind === LANGUAGE_POLICY ? undefined : 'its policy is no language model'),
};

const OF_A_RUN = {
  rewards: {},
  returns: {},
  advantages: {},
  'credit-map': {},
  'credit-of-each': {},
  tokens: OF_A_LANGUAGE_MODEL,
  transcript: OF_A_LANGUAGE_MODEL,
  endings: {},
  scorecard: { reports: Object.fromEntries(scorecard) },
  'frozen-cuts': {
    reports: Object.fromEntries(frozen),
    refusal: ({ environment }) =>
      ENVIRONMENTS[environment].stall ? undefined : `${ENVIRONMENTS[environment].title} has no T3 rule`,
  },
} satisfies Record<string, ViewKind>;

export type RecordedView = keyof typeof RECORDED;
export type RunView = keyof typeof OF_A_RUN;
export type ViewName = RunView | RecordedView;

export const VIEW_KINDS: Record<ViewName, ViewKind> = { ...OF_A_RUN, ...RECORDED };

export const RECORDED_VIEWS = Object.keys(RECORDED) as RecordedView[];

/** It shows a log that comes with the lab, so its step trains nothing. */
export const isRecorded = (view: ViewName): view is RecordedView => view in RECORDED;

/** A view of the first variant's first seed, once that has finished. */
export interface RunViewProps {
  run: Run;
  /** Those of every variant, by seed. Some may be unfinished. */
  runs: Map<string, Run[]>;
  /** What this view measured on this run before, if it has. */
  reported: Reported;
  onReport(reported: Reported): void;
}
