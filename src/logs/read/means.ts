/** Logs with only means by step: `trainer_state.json`, a trainer's metrics, or an export from W&B or TensorBoard. */
import { bestFirst, bucketed } from '../../core/lists';
import { InputError } from '../../core/errors';
import type { Notes } from './format';
import { GROUPS, ROLLOUTS, STEPS } from './names';
import { hasText, promptField } from './shapes';
import { isRow, picked, rowsIn, toAdvantage, toName, toNumber, type Row } from './values';

export interface Curve {
  name: string;
  /** A step and its value, in order of step. A value may be NaN. */
  points: [number, number][];
}

export interface Means {
  curves: Curve[];
  /** The name of the reward's curve. */
  reward?: string;
}

const REWARD = /reward|score|return|accuracy|success/i;
const OTHER_STEPS = ['_step', 'steps', 'timesteps', 'update', 'progress/batch', 'batch', 'epoch', 'episode'];
/** Fields that say which curve a row belongs to. */
const SERIES = /^(run|run_id|run_name|seed|experiment|split|mode|phase|tag|metric|name|key)$/i;
const OF_ROLLOUT = /^(?!run_|batch_)(\w?id|\w+_(id|idx|index)|sample|trial)$/i;
const NO_MEASURE = /^(_|Unnamed|wall.?time$|time(stamp)?$|epoch$)|(^|[/ ])(_?|global_)step$|__M(IN|AX)$/i;

/** W&B's own step counts its calls, where the trainer's counts updates. */
const stepField = (row: Row): string | undefined =>
  [...Object.keys(row).filter((name) => /[/ ]global_step$/.test(name)), ...STEPS, ...OTHER_STEPS].find(
    (name) => toNumber(row[name]) !== undefined,
  );

const seriesOf = (row: Row): string[] =>
  Object.keys(row).flatMap((name) =>
    SERIES.test(name) && !isRow(row[name]) && toName(row[name]) !== undefined
      ? name === 'seed'
        ? `seed ${row[name]}`
        : toName(row[name])!
      : [],
  );

function numbersIn(row: Row, prefix = ''): [string, number][] {
  return Object.entries(row).flatMap(([name, value]): [string, number][] => {
    if (isRow(value))
      return numbersIn(value, /^(data|metrics|logs)$/.test(name) ? prefix : `${prefix}${name}.`);
    const number =
      Array.isArray(value) || SERIES.test(name) || NO_MEASURE.test(name) ? undefined : toAdvantage(value);
    return number === undefined ? [] : [[prefix + name, number]];
  });
}

/** Whether a file's first records are measures of steps: they have no text and no ids, and no step has a measure twice in a row. */
export function areMeans(sample: Row[]): boolean {
  if (Array.isArray(sample[0].log_history)) return true;
  const rows = sample.slice(0, 200).filter((row) => stepField(row) !== undefined);
  const isOfRollout = (row: Row): boolean =>
    hasText(row) ||
    promptField(row) !== undefined ||
    Object.entries(row).some(
      ([name, value]) =>
        name !== stepField(row) &&
        (GROUPS.includes(name) ||
          ROLLOUTS.includes(name) ||
          OF_ROLLOUT.test(name) ||
          (Array.isArray(value) && (isRow(value[0]) || /^(reward|score)s$/.test(name)))),
    );
  if (rows.length === 0 || rows.some(isOfRollout)) return false;
  const measures = rows.map((row) => numbersIn(row).filter(([name]) => name !== stepField(row)));
  // Rewards of 0 and 1 under several names or seeds are those of rollouts.
  const areFlags = measures.flat().every(([, value]) => value === 0 || value === 1);
  const keys = rows.map(
    (row, at) =>
      `${row[stepField(row)!]} ${areFlags ? '' : seriesOf(row)} ${measures[at].map(([name]) => name)}`,
  );
  return (
    measures.some(({ length }) => length > 0) &&
    keys.filter((key, at) => key === keys[at - 1]).length <= rows.length / 4
  );
}

/** One file's curves. */
export class Curves {
  readonly byName = new Map<string, Map<number, number>>();
  /** Whether a step came again after a later one. */
  hasRestarted = false;
  /** A value of a curve that is not a number, and where it is. */
  unread?: string;
  private readonly last = new Map<string, number>();

  constructor(readonly path: string) {}

  add(row: Row): void {
    if (Array.isArray(row.log_history)) return rowsIn(row.log_history).forEach((one) => this.add(one));
    const field = stepField(row);
    if (field === undefined) return;
    const [step, series] = [toNumber(row[field])!, seriesOf(row).join(' ')];
    for (const [name, value] of Object.entries(row))
      if (
        typeof value === 'string' &&
        /^\W*\d[\W\d]*$/.test(value) &&
        toAdvantage(value) === undefined &&
        REWARD.test(name)
      )
        this.unread ??= `"${value}" under "${name}" at step ${step}`;
    for (const [own, value] of numbersIn(row).filter(([name]) => name !== field)) {
      // TensorBoard's export has the measure's name only in the file's.
      const bare = series || this.path.replace(/^.*\/|\.\w+$/g, '').replace(/^.*-tag-/, '');
      const name = /^value$/i.test(own) ? bare : series ? `${own} (${series})` : own;
      const points = this.byName.get(name) ?? this.byName.set(name, new Map()).get(name)!;
      if (points.has(step) && step < this.last.get(name)!) this.hasRestarted = true;
      points.set(step, value);
      this.last.set(name, step);
    }
  }
}

function rewardAmong(names: string[], { columns, remark }: Notes): string | undefined {
  const [given, ...more] = Object.keys(columns.reward ?? {});
  if (given !== undefined) {
    const found = picked(Object.fromEntries(names.map((name) => [name, name])), given);
    if (typeof found === 'string' && more.length === 0) return found;
    throw new InputError(
      `This log has means by step, so the reward is one of its curves: ${names.slice(0, 30).join(', ')}.`,
    );
  }
  const fitting = names.filter(
    (name) => REWARD.test(name) && !/std|min\b|max\b|var|zero|weight|len|time|margin/i.test(name),
  );
  const [best, ...others] = bestFirst(
    fitting,
    (name) =>
      (/(^|[^a-z])(eval|val|test)/i.test(name) ? -1000 : 0) +
      (/reward/i.test(name) ? 200 : 0) +
      (/(^|[/ ])(mean_|avg_)?rewards?([/_](mean|total))?$/i.test(name) ? 400 : 0) -
      name.length,
  );
  if (others.length > 0 && !/^(train\/)?reward$/.test(best))
    remark(
      `Several curves could be the reward. "${best}" was used.`,
      others.slice(0, 3).map((name) => ({ reward: { [name]: 1 } })),
    );
  return best;
}

/** Each checkpoint holds the history so far, so the checkpoints of a run are one log. Other files keep their own curves. */
export function meansOf(files: Curves[], notes: Notes): Means {
  const runOf = ({ path }: Curves): string => path.replace(/checkpoint-\d+\//, '');
  const listed = files.flatMap((file) =>
    [...file.byName].map(([name, points]) => ({ name, run: runOf(file), points })),
  );
  const curves = bucketed(listed, ({ name }) => name).flatMap((same) =>
    bucketed(same, ({ run }) => run).map((own, _, runs): Curve => ({
      name: runs.length > 1 ? `${own[0].name} (${own[0].run})` : own[0].name,
      points: [...new Map(own.flatMap(({ points }) => [...points]))].sort(([a], [b]) => a - b),
    })),
  );
  if (files.some(({ hasRestarted }) => hasRestarted))
    notes.remark('Some steps are logged more than once, as after a restart. The later values are shown.');
  for (const { path, unread } of files)
    if (unread) notes.remark(`Values of ${path} that are not plain numbers were skipped, such as ${unread}.`);
  const reward = rewardAmong(
    curves.map(({ name }) => name),
    notes,
  );
  if (reward !== undefined) notes.chose({ reward: { [reward]: 1 } });
  return { curves: bestFirst(curves, ({ name }) => Number(name === reward)), reward };
}
