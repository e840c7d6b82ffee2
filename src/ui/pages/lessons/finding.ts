/** What a step's runs showed: its figures, its verdict and its text. */
import { interval, type Interval } from '../../../core/statistics';
import { describeDifference, isClear, relation, verdictOn } from '../../../experiments/verdict';
import { valueAt } from '../../../training/config/edit';
import type { Run } from '../../../training/run';
import { valueLabel } from '../../components/settings/words';
import { fixed, signed } from '../../components/format';
import { isSetting, reportsOf } from './format/figures';
import type { Figure, Outcome, Paragraph, Reading, Step, Test } from './format/lesson';
import { QUANTITIES, type Quantity } from './format/quantities';
import type { Reported } from './format/views';

export interface Evidence {
  /** By variant, then by seed. */
  runs: Map<string, Run[]>;
  reported: Reported;
}

export interface Finding {
  /** The key of the option that the run bore out. Absent if it could not be measured. */
  answer?: string;
  /** The figure that decided it, and why. */
  reason?: string;
  text: string[];
}

type Format = Pick<Quantity, 'title' | 'digits' | 'isShare'>;

const formatOf = ({ name }: Reading, step: Step): Format =>
  QUANTITIES.get(name) ?? reportsOf(step).get(name)!;

function scoresOf({ name, variant }: Reading, { runs }: Evidence): (number | undefined)[] {
  return runs.get(variant!)!.map((run) => (run.after ? QUANTITIES.get(name)!.score(run) : undefined));
}

/** Two variants are subtracted seed by seed. What a view reports has no pairs, so its margins add in quadrature. */
export function measure([first, second]: Figure, evidence: Evidence): Interval | undefined {
  if (first.variant !== undefined && (!second || second.variant !== undefined)) {
    const others = second && scoresOf(second, evidence);
    const values = scoresOf(first, evidence).flatMap((own, seed) => {
      const other = others ? others[seed] : 0;
      return own === undefined || other === undefined ? [] : own - other;
    });
    return values.length > 0 ? interval(values) : undefined;
  }
  if (!second) return evidence.reported[first.name];
  const [a, b] = [measure([first], evidence), measure([second], evidence)];
  if (!a || !b) return undefined;
  const margin = a.margin === null || b.margin === null ? null : Math.hypot(a.margin, b.margin);
  return { mean: a.mean - b.mean, margin };
}

export function written(value: number, { digits, isShare }: Format, write = fixed): string {
  return isShare ? `${write(100 * value, digits)}%` : write(value, digits);
}

/** A gap gets one more digit than the text does, so that a small one does not read as 0. */
const finer = (format: Format): Format => ({ ...format, digits: format.digits === 2 ? 3 : format.digits });

export function withInterval({ mean, margin }: Interval, format: Format, write = fixed): string {
  return (
    written(mean, finer(format), write) + (margin === null ? '' : ` ± ${written(margin, finer(format))}`)
  );
}

function figureText(figure: Figure, step: Step, evidence: Evidence): string {
  const [first, second] = figure;
  if (isSetting(first))
    return valueLabel(first.name, valueAt(evidence.runs.get(first.variant!)![0].config, first.name));
  const value = measure(figure, evidence);
  if (!value) return '(not measurable in this run)';
  const format = formatOf(first, step);
  return second ? withInterval(value, format, signed) : written(value.mean, format);
}

function subjectOf(reading: Reading, step: Step): string {
  const { variant } = reading;
  return formatOf(reading, step).title + (variant && step.variants.length > 1 ? ` (${variant})` : '');
}

function verdictOf(
  { figure, against, matters }: Test,
  step: Step,
  evidence: Evidence,
): Omit<Finding, 'text'> {
  const [first, second] = figure;
  const subject = subjectOf(first, step);
  const value = measure(figure, evidence);
  if (!value) return { reason: `${subject}: this run does not show it. Run it again with more updates.` };
  // A figure from one seed is judged by its size alone.
  const verdict = verdictOn({ mean: value.mean - against, margin: value.margin ?? 0 }, matters);
  const answer = (isClear(verdict) ? verdict : 'same') as Outcome;
  const format = formatOf(first, step);
  const mark = (one: number): string => (format.isShare ? written(one, format) : String(one));
  const least = `Here a gap matters from ${mark(matters)} up.`;
  const other = second && `the ${subjectOf(second, step).replace(/^./, (letter) => letter.toLowerCase())}`;
  if (second && against === 0) {
    const [own, reference] =
      first.name === second.name ? [`${format.title}: ${first.variant}`, second.variant!] : [subject, other!];
    const gap = describeDifference({ ...value, verdict }, reference, (size) => written(size, finer(format)));
    return { answer, reason: `${own} is ${gap}. ${least}` };
  }
  const shown = `${subject}${other ? ` minus ${other}` : ''}: ${withInterval(value, format)}`;
  return { answer, reason: `${shown}, which is ${relation(verdict, mark(against))}. ${least}` };
}

export function findingOf(step: Step, evidence: Evidence): Finding {
  const verdict =
    typeof step.answer === 'string' ? { answer: step.answer } : verdictOf(step.answer, step, evidence);
  const fill = (paragraph: Paragraph): string =>
    paragraph
      .map((piece) => (typeof piece === 'string' ? piece : figureText(piece, step, evidence)))
      .join('');
  const added = verdict.answer === undefined ? undefined : step.when.get(verdict.answer);
  return { ...verdict, text: [...step.explanation, ...(added ? [added] : [])].map(fill) };
}
