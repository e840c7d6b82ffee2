/** What a file's first records say of it. */
import { InputError } from '../../core/errors';
import type { Batch, Entry } from './containers/entry';
import { fieldsOf, type Field } from './fields';
import { detectFormat, FORMATS } from './formats';
import { areMeans } from './means';
import { DONE } from './names';
import { outputKind, type OutputKind } from './outputs';
import type { Plan } from './records';
import { hasText } from './shapes';
import { rowsOfTable } from './tables';
import { turnNumberOf } from './usual';
import type { Row } from './values';

const SAMPLE_ROWS = 1000;
const ENOUGH_ROWS = 100;
const SAMPLE_BATCHES = 4;

export interface Outline {
  /** A file with only means by step has none. */
  plan?: Plan;
  /** Its first record, and the fields of its first records. */
  first?: Row;
  fields: Field[];
  /** If Inspect itself wrote it. */
  output?: OutputKind;
  /** It is of no known format and has no replies, as a summary of a run is. */
  isBare: boolean;
  /** More lines would not change what its first records made of it. */
  isSettled: boolean;
}

interface Opening {
  /** The batches that were taken for it. */
  ahead: (Batch & { entries: Entry[] })[];
  rows: Row[];
  isFull: boolean;
}

/** Enough of the first records to choose a format by. With `waits`, more lines may yet be written. */
export async function openingOf(batches: AsyncGenerator<Batch>, waits: boolean): Promise<Opening> {
  const ahead: Opening['ahead'] = [];
  let rows: Row[] = [];
  while (rows.length === 0 || (rows.length < ENOUGH_ROWS && ahead.length < SAMPLE_BATCHES)) {
    const next = await batches.next();
    if (next.done) break;
    const entries = [...next.value.entries];
    if (ahead.length > 16 * SAMPLE_BATCHES) break;
    ahead.push({ entries, offset: next.value.offset });
    const more = entries
      .slice(0, SAMPLE_ROWS)
      .flatMap((entry) => ('row' in entry ? rowsOfTable(entry.row) : []));
    rows = rows.concat(more).slice(0, SAMPLE_ROWS);
  }
  if (rows.length > 0) return { ahead, rows, isFull: rows.length === SAMPLE_ROWS };
  const [first] = ahead.flatMap(({ entries }) => entries);
  if (!first && waits) throw new InputError('Its first line is still being written.');
  throw new InputError(
    `It holds no records${first && 'fault' in first ? `: at ${first.where}, ${first.fault}` : ''}.`,
  );
}

/**
 * Chooses the format, and returns the records that `rows` hold by it. The outline is filled in place, so that a
 * file which is refused still has fields for the user to pick from.
 */
export function fillOutline(
  outline: Outline,
  rows: Row[],
  given: Pick<Plan, 'path' | 'columns' | 'sidecars' | 'tabular'>,
  wantsFields: boolean,
): Row[] {
  const { columns, tabular } = given;
  if (wantsFields) outline.fields = fieldsOf(rows.slice(0, 100));
  outline.output = outputKind(rows[0]);
  if (outline.output === 'findings')
    throw new InputError('It is what inspect --json printed, and holds no rollouts.');
  if (rows[0].format === undefined && !columns.group && !columns.rollout && areMeans(rows)) return rows;
  const format = detectFormat(rows, tabular, columns.reward !== undefined);
  const isUnknown = ['chat', 'table'].includes(format.name);
  const sample = format.records
    ? rows.filter((row) => isUnknown || format.matches(row, tabular)).flatMap(format.records)
    : rows;
  if (wantsFields && sample[0] !== rows[0]) outline.fields = fieldsOf(sample.slice(0, 100));
  outline.isBare = isUnknown && !sample.slice(0, 100).some((row) => hasText(row) || 'role' in row);
  // Only the lab's own log says anything of itself, and other records may be large.
  if (rows[0].format !== undefined) outline.first = rows[0];
  outline.plan = {
    ...given,
    format: FORMATS.indexOf(format),
    // Where the first rows list no rollouts, the others are not searched for any.
    hasLists:
      format.records !== undefined && (!isUnknown || sample.some((record, at) => record !== rows[at])),
    countsTurns: sample
      .slice(0, 1)
      .some((row) => turnNumberOf(row) !== undefined || DONE.some((name) => name in row)),
    learnt: {},
  };
  return sample;
}
