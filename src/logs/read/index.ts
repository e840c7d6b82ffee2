/** Reads training and evaluation logs of any supported format. One pass keeps the numbers, and text is read again on demand. */
import { InputError } from '../../core/errors';
import { bucketed, flatMapped } from '../../core/lists';
import { sum } from '../../core/math';
import type { Group, Rollout } from '../../core/rollout';
import { decodeText } from '../../core/text';
import { bytesOf, checkSize, keepInBlob, type Keep, type LogFile } from './containers/content';
import { withChains } from './chains';
import { warningOf, type Doubt } from './doubts';
import type { Field } from './fields';
import { FileReading, type Surroundings } from './fileReading';
import { passedOver } from './folders';
import type { Columns, Notes, Piece } from './format';
import { gather, rolloutFrom } from './grouping';
import { JOBS } from './helper';
import { layoutOf } from './layouts';
import { meansOf, type Means } from './means';
import { MAX_LISTED } from './records';
import { ofSplit } from './splits';
import { withSteps } from './tasks';
import { bytesAhead, Team, type Hire, type WholeFile } from './team';
import type { Row } from './values';

export interface Log {
  /** Joined with " + " when the files differ. */
  format: string;
  /** They may lack their text. */
  groups: Group[];
  /** By group. A key stays the same as the log grows. */
  keys: string[];
  /** These groups again, with their text. */
  withText(indices: number[]): Promise<Group[]>;
  /** About how many bytes a group's text has. */
  sizeOf(index: number): number;
  /** Numbers that rise in the order in which a group's rollouts were written, across the groups of a file too. */
  placesOf(index: number): number[];
  /** By rollout, a name that stays the same as its group gains or loses others. */
  idsOf(index: number): string[];
  /** What was skipped, and what had to be guessed. */
  warnings: string[];
  /** The guesses among them for which there are other choices. */
  doubts: Doubt[];
  /** Of a log that has only means by step, and so no groups. */
  means?: Means;
  /** The fields of the first records, and those that gave the reward and the group if they were a choice. */
  fields: Field[];
  columns: Columns;
  /** The first line of the lab's own log, which may say how it was scored. */
  first?: Row;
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
  /** Where unpacked text goes. */
  keep?: Keep;
  /** The files may still be growing. */
  follows?: boolean;
  /** Without it, one thread reads all. */
  hire?: Hire;
}

/** A record costs under a kilobyte of memory, and a worker has about 4 GB. */
export const MAX_RECORDS = 4_000_000;

const stateOf = (files: LogFile[]): string =>
  files.map(({ blob, modified }) => `${blob.size} ${modified}`).join();

/**
 * Of the files that hold rollouts, those that are the log. What Inspect wrote of a log would count its rollouts
 * twice, and a run's summary would count as one more. Either is read only where there is nothing better.
 */
function chosenAmong(readings: FileReading[]): { usable: FileReading[]; notes: string[] } {
  const lesser: [reason: string, test: (reading: FileReading) => boolean][] = [
    ['means by step, beside rollouts', ({ curves }) => curves !== undefined],
    ['an exported table of turns, beside other logs', ({ outline }) => outline.output === 'turns'],
    ['an export of Inspect, beside other logs', ({ outline }) => outline.output === 'rollouts'],
    ['no replies, beside logs that have them', ({ outline }) => outline.isBare],
  ];
  let usable = readings.filter(({ haul, curves }) => haul.pieces.length > 0 || curves?.byName.size);
  // One bare record beside curves is their summary.
  if (
    usable.some(({ curves }) => curves) &&
    usable.every(({ curves, outline, haul }) => curves || (outline.isBare && haul.pieces.length === 1))
  )
    lesser.unshift(['a summary, beside means by step', ({ outline }) => outline.isBare]);
  const notes = lesser.flatMap(([reason, test]) => {
    const left = usable.every(test) ? [] : usable.filter(test);
    usable = usable.filter((one) => left.length === 0 || !test(one));
    return passedOver(
      left.map(({ file }) => file.path),
      reason,
    );
  });
  return { usable, notes };
}

/** The records of one row share its bytes. A piece does not know how many they are, so they get shares that sum to under 2. */
function sizeOf(pieces: (Piece | Piece[])[], before = 0): number {
  let size = before;
  for (const own of pieces)
    size = Array.isArray(own) ? sizeOf(own, size) : size + (own.end - own.start) / (own.record + 1) ** 2;
  return size;
}

export class LogReader {
  private readonly readings = new Map<string, { reading: FileReading; state: string }>();
  /** By the number that a piece holds. */
  private readonly numbered = new Map<number, FileReading>();
  private opened = 0;
  private readonly around: Surroundings;
  private readonly hire?: Hire;
  private order: string[] = [];
  private notes: string[] = [];

  constructor({ columns = {}, keep = keepInBlob, follows = false, hire }: ReadOptions = {}) {
    this.around = { columns, keep, follows };
    this.hire = hire;
  }

  /**
   * Reads whatever is new in these files, and says whether anything was. `others` are the paths in their folders that
   * cannot be logs. `onProgress` is awaited after every megabyte or so, and may ask for the log so far.
   */
  async read(
    files: LogFile[],
    others: string[] = [],
    onProgress?: (share: number) => unknown,
  ): Promise<boolean> {
    const { logs, sidecars, notes } = layoutOf(files);
    checkSize(sum(logs.map(({ blob }) => blob.size)));
    const before = [...this.order, ...this.notes].join();
    this.order = logs.map(({ path }) => path);
    this.notes = [
      ...notes,
      ...passedOver(others, 'not named like a log; open one by itself to have it tried'),
    ];
    const present = new Set(this.order);
    for (const path of this.readings.keys()) if (!present.has(path)) this.forget(path);
    const stateWith = (file: LogFile): string => stateOf([file, ...(sidecars.get(file.path) ?? [])]);
    const due = logs.filter((file) => this.readings.get(file.path)?.state !== stateWith(file));
    const total = sum(due.map(({ blob }) => blob.size));
    let [done, records] = [0, 0];
    const { columns, follows } = this.around;
    const textsBeside = async (file: LogFile): Promise<Map<string, string>> => {
      const texts = new Map<string, string>();
      for (const { path, blob } of sidecars.get(file.path) ?? [])
        texts.set(path, decodeText(await bytesOf(blob)));
      return texts;
    };
    const isNew = (file: LogFile): boolean => !this.readings.has(file.path);
    const team = new Team(JOBS, due.filter(isNew), this.hire);
    const readAhead = async (file: LogFile): Promise<WholeFile | undefined> =>
      isNew(file) && file !== due[0]
        ? team.readFile(file, async () => ({ columns, follows, sidecars: await textsBeside(file) }))
        : undefined;
    const helped = team.ahead(due, readAhead, bytesAhead);
    try {
      for await (const [file, whole] of helped) {
        const reading = await this.readingOf(file);
        const { pieces } = reading.haul;
        this.readings.set(file.path, { reading, state: stateWith(file) });
        const onBatch = async (bytes: number): Promise<void> => {
          if (records + pieces.length > MAX_RECORDS)
            throw new UnreadableLog('At most 4 million records can be open at once. Open fewer steps.', []);
          await onProgress?.((done + Math.min(bytes, file.blob.size)) / total);
        };
        // The first file with records gives the fields, which a helper does not look for.
        await this.guarded(reading, async () => {
          if (whole && records > 0) {
            reading.adopt(whole);
            return onBatch(file.blob.size);
          }
          for (const [path, text] of await textsBeside(file)) reading.sidecars.set(path, text);
          await reading.read(team, onBatch, records === 0);
        });
        done += file.blob.size;
        records += pieces.length;
      }
    } finally {
      team.close();
    }
    return due.length > 0 || before !== [...this.order, ...this.notes].join();
  }

  /** A fault of the file itself refuses only that file. */
  private async guarded(reading: FileReading, read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      if (!(error instanceof InputError) || error instanceof UnreadableLog) {
        // What was read of it may be shown, but the next look must start it afresh.
        reading.outline.isSettled = false;
        this.readings.set(reading.file.path, { reading, state: '' });
        throw error;
      }
      reading.curves = undefined;
      reading.refusal = error.message;
      reading.haul.pieces.length = 0;
    }
  }

  private forget(path: string): void {
    const known = this.readings.get(path);
    if (known) this.numbered.delete(known.reading.number);
    this.readings.delete(path);
  }

  private async readingOf(file: LogFile): Promise<FileReading> {
    const earlier = this.readings.get(file.path)?.reading;
    if (await earlier?.grewTo(file)) return earlier!;
    this.forget(file.path);
    const reading = new FileReading({ ...file }, this.opened, this.around);
    this.numbered.set(this.opened++, reading);
    return reading;
  }

  /** What has been read so far. A file that cannot be read is reported and passed over, unless it is the only one. */
  log(): Log {
    const { columns } = this.around;
    const readings = this.order.flatMap((path) => this.readings.get(path)?.reading ?? []);
    const { usable, notes: leftOut } = chosenAmong(readings);
    const fields =
      [...usable, ...readings].map(({ outline }) => outline.fields).find(({ length }) => length > 0) ?? [];
    const skipped = readings.flatMap(({ file, refusal, haul }) =>
      refusal ? `${file.path} was skipped. ${refusal}` : haul.skipped,
    );
    if (readings.length === 1 && readings[0].refusal)
      throw new UnreadableLog(`Cannot read ${readings[0].file.path}. ${readings[0].refusal}`, fields);
    if (usable.length === 0)
      throw new UnreadableLog(
        ['No rollouts were found.', ...skipped.slice(0, 3), ...this.notes].join(' '),
        fields,
      );
    const remarks = new Map(usable.flatMap(({ haul }) => [...haul.remarks]));
    const chosen: Columns = Object.assign({}, ...usable.map(({ haul }) => haul.chosen).reverse());
    const notes: Notes = {
      columns,
      remark: (text, choices = []) => void remarks.set(text, choices),
      chose: (own) => void Object.assign(chosen, own),
    };
    const unlisted = sum(readings.map(({ refusal, haul }) => (refusal ? 1 : haul.skips))) - MAX_LISTED;
    const howRead = (): Pick<Log, 'warnings' | 'doubts' | 'columns'> => {
      const said = [...remarks].map(([text, choices]) => ({ text, choices }));
      return {
        warnings: [
          ...skipped.slice(0, MAX_LISTED),
          ...(unlisted > 0 ? [`${unlisted} more were skipped.`] : []),
          ...said.map(warningOf),
          ...leftOut,
          ...this.notes,
        ],
        doubts: said.filter(({ choices }) => choices.length > 0),
        columns: { ...chosen, ...columns },
      };
    };
    if (usable[0].curves) {
      const means = meansOf(
        usable.map(({ curves }) => curves!),
        notes,
      );
      return { ...heldLog([], 'means'), means, ...howRead() };
    }

    const picks = [
      ...Object.keys(columns.reward ?? {}),
      [columns.group, columns.rollout].flatMap((path) => (path === 'none' ? [] : (path ?? []))),
    ].flat();
    const unused = picks.find((path) => !usable.some(({ haul }) => haul.found.has(path)));
    if (unused !== undefined) throw new UnreadableLog(`No record has a field "${unused}".`, fields);

    const byFormat = bucketed(usable, ({ format }) => format);
    const pieces = flatMapped(byFormat, (own) => {
      const all = flatMapped(own, ({ haul }) => haul.pieces);
      const { settle, isLoose } = own[0].format!;
      const chained = isLoose ? withSteps(withChains(all, notes), notes) : all;
      return settle?.(chained, notes) ?? chained;
    });
    if (byFormat.length > 1)
      notes.remark(
        'The files are of several formats. If they are logs of the same rollouts, each counts twice: open only one kind.',
      );
    if (pieces.length === 0)
      throw new UnreadableLog('No rollouts were found, only notes about them.', fields);
    const { gathered, rowRewards } = gather(ofSplit(pieces, notes), notes);
    if (
      !columns.reward &&
      !chosen.reward &&
      usable.some(({ format }) => ['chat', 'table'].includes(format!.name))
    )
      notes.remark(
        'No field is named "reward" or "score". Pick the field that holds the reward under Fields (--reward).',
      );
    const firstPieces = (index: number): Piece[] => gathered[index].pieces.map((own) => [own].flat()[0]);
    return {
      format: [...new Set(byFormat.map(([{ format }]) => format!.name))].join(' + '),
      groups: gathered.map(({ group }) => group),
      keys: gathered.map(({ key }) => key),
      withText: async (indices) => {
        const told = new Map<Piece, Rollout>();
        for (const own of bucketed(
          indices.flatMap((index) => gathered[index].pieces.flat()),
          ({ file }) => file,
        )) {
          const reading = this.numbered.get(own[0].file);
          if (!reading) throw new InputError('A file has changed since it was read.');
          await reading.withText(own, told);
        }
        return indices.map((index) => ({
          ...gathered[index].group,
          rollouts: gathered[index].pieces.map((own) =>
            rolloutFrom(own, rowRewards, (piece) => told.get(piece)!),
          ),
        }));
      },
      placesOf: (index) => firstPieces(index).map(({ row, record }) => row + record / 2 ** 22),
      sizeOf: (index) => sizeOf(gathered[index].pieces),
      idsOf: (index) => firstPieces(index).map(({ path, row, record }) => `${path} ${row} ${record}`),
      ...howRead(),
      fields,
      first: usable[0].outline.first,
    };
  }
}

/** For groups that have their text already. */
export function heldLog(groups: Group[], format = 'credit-lab'): Log {
  return {
    format,
    groups,
    keys: groups.map((_, index) => `${index}`),
    withText: async (indices) => indices.map((index) => groups[index]),
    placesOf: (index) => groups[index].rollouts.map((_, rollout) => index + rollout / 2 ** 22),
    sizeOf: (index) => 2000 * groups[index].rollouts.length,
    idsOf: (index) => groups[index].rollouts.map((_, rollout) => `rollout ${rollout}`),
    warnings: [],
    doubts: [],
    fields: [],
    columns: {},
  };
}
