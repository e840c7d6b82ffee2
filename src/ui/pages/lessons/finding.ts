/** What a step's runs showed: its figures, its verdict and its text. */
import { interval, type Interval } from '../../../core/statistics';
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

export type Judgement = 'higher' | 'lower' | 'within noise' | 'too small to matter';

/** A gap counts if its interval leaves out 0 and it is large enough to matter. */
export function judge({ mean, margin }: Interval, { against, matters }: Omit<Test, 'figure'>): Judgement {
  const gap = mean - against;
  if (margin !== null && Math.abs(gap) <= margin) return 'within noise';
  return Math.abs(gap) < matters ? 'too small to matter' : gap > 0 ? 'higher' : 'lower';
}

export function written(value: number, { digits, isShare }: Format, write = fixed): string {
  return isShare ? `${write(100 * value, digits)}%` : write(value, digits);
}

/** A margin gets one more digit than the text does, so that a small gap does not read as 0. */
export function withInterval({ mean, margin }: Interval, format: Format, write = fixed): string {
  const finer = { ...format, digits: format.digits === 2 ? 3 : format.digits };
  return written(mean, finer, write) + (margin === null ? '' : ` ± ${written(margin, finer)}`);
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

function subjectOf([first, second]: Figure, step: Step): string {
  const whose = ({ variant }: Reading): string => (variant && step.variants.length > 1 ? `, ${variant}` : '');
  const own = formatOf(first, step).title + whose(first);
  if (!second) return own;
  if (second.name === first.name) return `${own} less ${second.variant}`;
  const other = formatOf(second, step).title;
  return `${own}, less the ${other[0].toLowerCase()}${other.slice(1)}${whose(second)}`;
}

function verdictOf(test: Test, step: Step, evidence: Evidence): Omit<Finding, 'text'> {
  const subject = subjectOf(test.figure, step);
  const value = measure(test.figure, evidence);
  if (!value) return { reason: `${subject}: this run does not show it. Run it again with more updates.` };
  const format = formatOf(test.figure[0], step);
  const [mark, least] = [test.against, test.matters].map((one) =>
    format.isShare ? written(one, format) : String(one),
  );
  const judgement = judge(value, test);
  const reasons: Record<Judgement, string> = {
    higher: `That is above ${mark} by enough to matter (${least} or more).`,
    lower: `That is below ${mark} by enough to matter (${least} or more).`,
    'within noise': `Its 95% interval holds ${mark}, so any gap is within noise.`,
    'too small to matter': `That is within ${least} of ${mark}, which is too small a gap to matter.`,
  };
  const answer: Outcome = judgement === 'higher' || judgement === 'lower' ? judgement : 'same';
  const shown = withInterval(value, format, test.figure[1] ? signed : fixed);
  return { answer, reason: `${subject}: ${shown}. ${reasons[judgement]}` };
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
