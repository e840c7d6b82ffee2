/** Reads training and evaluation logs of any supported format into groups of rollouts. */
import { InputError } from '../../core/errors';
import { sum } from '../../core/math';
import type { Group } from '../../core/rollout';
import { checkSize, openContainer, type Container, type LogFile } from './containers';
import { fieldsOf, type Field } from './fields';
import type { Columns, Draft, Source } from './format';
import { detectFormat } from './formats';
import { SIDECARS, trialFolder } from './formats/atif';
import { Grouper, setScore } from './grouping';
import { at, toName, weightedScore, type Row } from './values';

export interface Log {
  /** Joined with " + " when the files differ. */
  format: string;
  groups: Group[];
  /** What was skipped, and what had to be guessed. */
  warnings: string[];
  /** The fields of the first records, and those that gave the reward and the group if they were a choice. */
  fields: Field[];
  columns: Columns;
}

/** Nothing could be read. If the file did hold records, picking among `fields` may help. */
export class UnreadableLog extends InputError {
  constructor(
    message: string,
    readonly fields: Field[],
  ) {
    super(message);
  }
}

export interface ReadOptions {
  columns?: Columns;
  /** The share of the bytes that has been read. */
  onProgress?(share: number): void;
}

const SAMPLE_ROWS = 100;
const MAX_LISTED = 100;

function* rowsOf(container: Container, limit = Infinity): Generator<Row> {
  for (const entry of container.entries()) {
    if (!('row' in entry)) continue;
    yield entry.row;
    if (--limit === 0) return;
  }
}

/** One opening of some files: what has been read so far, and what there is to report. */
class LogReader {
  readonly grouper = new Grouper();
  readonly formats = new Set<string>();
  readonly remarks = new Set<string>();
  readonly skipped: string[] = [];
  readonly sidecars = new Map<string, string>();
  fields: Field[] = [];
  chosen: Columns = {};
  private skips = 0;
  private readonly seen = new Set<string>();
  private readonly unusedPicks: Set<string>;

  constructor(readonly columns: Columns) {
    this.unusedPicks = new Set([
      ...Object.keys(columns.reward ?? {}),
      ...(columns.group ? [columns.group] : []),
    ]);
  }

  skip(message: string): void {
    if (this.skips++ < MAX_LISTED) this.skipped.push(message);
  }

  async readFile(file: LogFile): Promise<void> {
    const { path } = file;
    const container = await openContainer(file);
    const { tabular } = container;
    const sample = [...rowsOf(container, SAMPLE_ROWS)];
    if (sample.length === 0) {
      const [first] = container.entries();
      throw new InputError(
        `It holds no records${first && 'fault' in first ? `: at ${first.where}, ${first.fault}` : ''}.`,
      );
    }
    const isFirst = this.formats.size === 0;
    if (isFirst) this.fields = fieldsOf(sample);
    const format = detectFormat(sample, tabular, this.columns.reward !== undefined);
    const recordsOf = (row: Row): Row[] => format.records?.(row) ?? [row];
    if (isFirst && format.records)
      this.fields = fieldsOf(
        sample
          .filter((row) => format.matches(row, tabular))
          .flatMap(recordsOf)
          .slice(0, SAMPLE_ROWS),
      );

    const source: Source = {
      path,
      columns: this.columns,
      sidecars: this.sidecars,
      seen: this.seen,
      allRows: () => rowsOf(container),
      remark: (text) => this.remarks.add(text),
      chose: (columns) => (this.chosen = { ...columns, ...this.chosen }),
    };
    const read = format.open(source);
    const scope = format.spansFiles?.(path) ? format.name : path;
    let index = 0;
    for (const entry of container.entries()) {
      try {
        if ('fault' in entry) throw new InputError(entry.fault);
        const place = index++;
        for (const record of recordsOf(entry.row)) {
          const draft = read(record, place);
          if (draft) this.grouper.add(this.withPicks(draft, record), scope);
          this.formats.add(format.name);
        }
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.skip(`${path}, ${entry.where}: skipped, as ${error.message}.`);
      }
    }
  }

  private withPicks(draft: Draft, record: Row): Draft {
    const { reward, group } = this.columns;
    for (const path of this.unusedPicks) if (at(record, path) !== undefined) this.unusedPicks.delete(path);
    if (group) draft.group = toName(at(record, group));
    if (!reward) return draft;
    const score = weightedScore(Object.entries(reward).map(([path, weight]) => [at(record, path), weight]));
    if ('rollout' in draft) setScore(draft.rollout, score);
    else draft.score = score;
    return draft;
  }

  finish(): Log {
    const { fields, skipped, skips } = this;
    const groups = this.grouper.finish();
    if (groups.length === 0)
      throw new UnreadableLog(['No rollouts were found.', ...skipped.slice(0, 3)].join(' '), fields);
    const [unused] = this.unusedPicks;
    if (unused !== undefined) throw new UnreadableLog(`No record has a field "${unused}".`, fields);
    const unlisted = skips > MAX_LISTED ? [`${skips - MAX_LISTED} more were skipped.`] : [];
    return {
      format: [...this.formats].join(' + '),
      groups,
      warnings: [...this.remarks, ...skipped, ...unlisted],
      fields,
      columns: { ...this.chosen, ...this.columns },
    };
  }
}

/** In a Harbor trial's folder, only the trajectory is a log; a few other files hold its reward. */
function sortOut(files: LogFile[]): { logs: LogFile[]; sidecars: LogFile[] } {
  const trials = new Set(files.flatMap(({ path }) => trialFolder(path) ?? []));
  const inTrial = (path: string): boolean =>
    trials.has('') || [...path.matchAll(/\//g)].some(({ index }) => trials.has(path.slice(0, index + 1)));
  const isSidecar = ({ path }: LogFile): boolean =>
    SIDECARS.some((name) => path.endsWith(name) && trials.has(path.slice(0, -name.length)));
  return {
    logs: files.filter(({ path }) => trialFolder(path) !== undefined || !inTrial(path)),
    sidecars: files.filter(isSidecar),
  };
}

/** A file that cannot be read is reported and passed over, unless it is the only one. */
export async function readLogs(
  files: LogFile[],
  { columns = {}, onProgress }: ReadOptions = {},
): Promise<Log> {
  const { logs, sidecars } = sortOut(files);
  checkSize(sum([...logs, ...sidecars].map(({ blob }) => blob.size)));
  const reading = new LogReader(columns);
  for (const { path, blob } of sidecars) reading.sidecars.set(path, await blob.text());
  const total = sum(logs.map(({ blob }) => blob.size));
  let done = 0;
  for (const file of logs) {
    try {
      await reading.readFile(file);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (logs.length === 1)
        throw new UnreadableLog(`Cannot read ${file.path}. ${error.message}`, reading.fields);
      reading.skip(`${file.path} was skipped. ${error.message}`);
    }
    onProgress?.((done += file.blob.size) / total);
  }
  return reading.finish();
}
