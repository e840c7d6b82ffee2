/** A claim is tried against its strongest control. */
import { mean } from '../../core/math';
import { pairedDifference, type Scale, type Verdict } from '../verdict';
import { known, paired, seriesOf, type Results, type Series } from './results';

export const POLICIES = { language: 'Tiny language model', features: 'Small policy' };

/** One measurement that bears on a claim. */
export interface Trial {
  /** Where, and what is measured there. */
  setting: string;
  experiment: string;
  measure: string;
  method: string;
  controls: string[];
}

export interface Claim {
  text: string;
  /** What the paper reports. */
  there: string;
  /** What the method's figure should be, beside its control's. */
  expects: 'higher' | 'lower' | 'no higher';
  trials: Trial[];
  /** How to read the verdicts. */
  note?: string;
}

export type Standing = 'Holds' | 'Does not hold' | 'Reversed' | 'Unclear';

export interface Judged {
  policy: keyof typeof POLICIES;
  control: string;
  ofMethod: Series;
  ofControl: Series;
  /** The method minus its control. */
  difference: Series;
  verdict: Verdict;
  /** What the verdict means for the claim. */
  standing: Standing;
}

/** By the measure's name. Amounts end in "(k)" or begin with what they count. */
function scaleOf(measure: string): Scale {
  if (/^Largest fall|advantage$/.test(measure)) return 'fine';
  return /\(k\)$|^(Tokens|Turns|Rollouts|Updates|Searches)/.test(measure) ? 'amount' : 'rate';
}

const [HOLDS, FAILS] = ['Holds', 'Does not hold'] as const;

/** What each verdict means for a claim. Any other leaves it unclear. */
const STANDINGS: Record<Claim['expects'], Partial<Record<Verdict, Standing>>> = {
  higher: { higher: HOLDS, lower: 'Reversed', 'about the same': FAILS, 'same or lower': FAILS },
  lower: { lower: HOLDS, higher: 'Reversed', 'about the same': FAILS, 'same or higher': FAILS },
  'no higher': { higher: FAILS, lower: HOLDS, 'about the same': HOLDS, 'same or lower': HOLDS },
};

export function judge(results: Results, { expects }: Pick<Claim, 'expects'>, trial: Trial): Judged {
  const { experiment, measure, method, controls } = trial;
  const sign = expects === 'lower' ? -1 : 1;
  const of = (arm: string): Series => seriesOf(results, experiment, arm, measure);
  // A control that misses its target on some seed is the weakest.
  const strength = (arm: string): number =>
    of(arm).includes(null) ? -Infinity : sign * mean(known(of(arm)));
  const control = controls.reduce((best, arm) => (strength(arm) > strength(best) ? arm : best));
  const difference = paired(of(method), of(control));
  // Leaving out the seeds that missed a target would flatter the arm that missed it.
  const verdict = difference.includes(null)
    ? 'unclear'
    : pairedDifference(of(method), of(control), scaleOf(measure))!.verdict;
  return {
    policy: experiment.startsWith('lm-') ? 'language' : 'features',
    control,
    ofMethod: of(method),
    ofControl: of(control),
    difference,
    verdict,
    standing: STANDINGS[expects][verdict] ?? 'Unclear',
  };
}
