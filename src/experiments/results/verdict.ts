/** A claim is tried against its strongest control, and needs a size that matters as well as an interval. */
import { mean } from '../../core/math';
import { interval } from '../../core/statistics';
import { known, paired, seriesOf, type Results, type Series } from './results';

export const POLICIES = { language: 'Language model', features: 'Small policy' };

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

export type Verdict = 'Holds' | 'Does not hold' | 'Reversed' | 'Unclear';

export interface Judged {
  policy: keyof typeof POLICIES;
  control: string;
  ofMethod: Series;
  ofControl: Series;
  /** The method less its control. */
  difference: Series;
  verdict: Verdict;
}

/** The least difference that matters, by measure. Any other is a success rate or a reward. */
const SIZES: Record<string, (control: number) => number> = {
  'Decisions to target (k)': (control) => 0.1 * control,
  'Largest fall': () => 0.01,
  'Late advantage': () => 0.01,
};
const USUAL_SIZE = 0.03;

export const VERDICT_RULE =
  `A claim holds if the 95% interval of the difference, taken seed by seed, excludes 0 and its mean is large enough to matter: ${USUAL_SIZE} of reward or success, ` +
  'a tenth of the decisions, or 0.01 of a fall or a mean advantage. It is reversed if the same is true the other way. ' +
  'It does not hold if the whole interval falls short of that size, and otherwise five seeds leave it unclear.';

/** `gains` are positive where they favour the claim. */
export function verdictOn(gains: Series, size: number): Verdict {
  if (gains.includes(null)) return 'Unclear';
  const { mean: gain, margin } = interval(known(gains));
  if (Math.abs(gain) > margin! && Math.abs(gain) >= size) return gain > 0 ? 'Holds' : 'Reversed';
  return gain + margin! < size ? 'Does not hold' : 'Unclear';
}

const DENIED: Record<Verdict, Verdict> = {
  Holds: 'Does not hold',
  'Does not hold': 'Holds',
  Reversed: 'Holds',
  Unclear: 'Unclear',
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
  const verdict = verdictOn(
    difference.map((value) => value && sign * value),
    SIZES[measure]?.(mean(known(of(control)))) ?? USUAL_SIZE,
  );
  return {
    policy: experiment.startsWith('lm-') ? 'language' : 'features',
    control,
    ofMethod: of(method),
    ofControl: of(control),
    difference,
    verdict: expects === 'no higher' ? DENIED[verdict] : verdict,
  };
}
