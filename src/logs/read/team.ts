/**
 * The helper threads of one reading. They only save time: whatever one of them fails at, for any reason, is done again
 * by the reading thread. So errors, too, are the same for any number of them.
 */
import { transfer } from 'comlink';
import PQueue from 'p-queue';
import { sum } from '../../core/math';
import { bytesOf, type Bytes, type LogFile } from './containers/content';
import type { Lines } from './containers/entry';
import type { Cursor } from './containers/lines';
import type { Outline } from './outline';
import { unpackTurns } from './pieces';
import type { Haul, Plan } from './records';

export interface LinesJob {
  plan: Plan;
  lines: Lines;
  firstRow: number;
}

export interface ReadLines {
  haul: Haul;
  learnt: Plan['learnt'];
}

export interface WholeFile {
  outline: Outline;
  haul: Haul;
  cursor?: Cursor;
  tail: string;
  /** What the pieces point into, if that is not the file itself. */
  text?: Uint8Array;
}

export interface FileJob extends Pick<Plan, 'path' | 'columns' | 'sidecars'> {
  bytes: Uint8Array | Bytes;
  follows: boolean;
}

/** The functions of `helper.ts`. */
export interface Jobs {
  readLines(job: LinesJob): Promise<ReadLines>;
  readFile(job: FileJob): Promise<WholeFile | undefined>;
}

export interface Helper {
  api: Jobs;
  close(): void;
}

/** Starts the helpers for about so many bytes of text. */
export type Hire = (bytes: number) => Helper[];

/** A helper takes about as long to get going as to parse this much. */
const BYTES_A_HELPER = 2 ** 25;
/** Each has a heap of its own, and the one thread that feeds them cannot keep more busy. */
const MOST_HELPERS = 7;
/** A larger file is shared out by its lines. */
const MOST_WHOLE = 2 ** 25;
/** So that a helper has its next job at hand. */
const JOBS_A_HELPER = 4;

/** In bytes. */
const MOST_AHEAD = 2 ** 26;

/** The reading thread takes one of the cores. */
export function helperCount(bytes: number, cores: number): number {
  return Math.min(cores - 1, MOST_HELPERS, Math.floor(bytes / BYTES_A_HELPER));
}

/** Compressed files and tables are taken to hold four times their size. */
function textSizeOf({ path, blob }: LogFile): number {
  return /\.(gz|zstd?|zip|parquet|eval)$/i.test(path) ? 4 * blob.size : blob.size;
}

/** The bytes that a file holds in memory while it waits for its turn. */
export const bytesAhead = (file: LogFile): number => (textSizeOf(file) > MOST_WHOLE ? 0 : textSizeOf(file));

export class Team {
  private readonly helpers: (Helper & { jobs: number })[];
  private readonly ownTurns = new PQueue({ concurrency: 1 });

  /** This thread does with `own` the jobs for which no helper is free. */
  constructor(
    private readonly own: Jobs,
    files: LogFile[] = [],
    hire?: Hire,
  ) {
    this.helpers = (hire?.(sum(files.map(textSizeOf))) ?? []).map((helper) => ({ ...helper, jobs: 0 }));
  }

  /**
   * The items in their order, each with what `begin` gave for it. That is called some items ahead, or never without
   * helpers. `sizeOf` is the bytes that an item holds in memory while it waits.
   */
  async *ahead<Item, Result>(
    items: AsyncIterable<Item> | Iterable<Item>,
    begin: (item: Item) => Promise<Result | undefined>,
    sizeOf: (item: Item) => number,
  ): AsyncGenerator<[Item, Result | undefined]> {
    const depth = this.helpers.length && JOBS_A_HELPER * (this.helpers.length + 1);
    const begun: { bytes: number; pair: Promise<[Item, Result | undefined]> }[] = [];
    const pairOf = async (item: Item): Promise<[Item, Result | undefined]> => [
      item,
      depth > 0 ? await begin(item) : undefined,
    ];
    for await (const item of items) {
      begun.push({ bytes: sizeOf(item), pair: pairOf(item) });
      while (begun.length > depth || sum(begun.map(({ bytes }) => bytes)) > MOST_AHEAD)
        yield begun.shift()!.pair;
    }
    for (const { pair } of begun) yield pair;
  }

  /** The bytes of the lines are given away. */
  readLines(job: LinesJob): Promise<ReadLines | undefined> {
    return this.ask((api) => api.readLines(transfer(job, [job.lines.bytes.buffer])));
  }

  async readFile(
    file: LogFile,
    describe: () => Promise<Omit<FileJob, 'path' | 'bytes'>>,
  ): Promise<WholeFile | undefined> {
    if (textSizeOf(file) > MOST_WHOLE) return undefined;
    // Few large files are read ahead, so each counts as several jobs, or one helper would get them all.
    const share = MOST_AHEAD / (this.helpers.length + 1);
    const jobs = Math.ceil((JOBS_A_HELPER * textSizeOf(file)) / share) || 1;
    return this.ask(async (api) => {
      const job = { ...(await describe()), path: file.path };
      // Large buffers that live long bring on full collections, which cost most in this thread's large heap.
      if (api === this.own) return api.readFile({ ...job, bytes: file.blob });
      const bytes = await bytesOf(file.blob);
      return api.readFile(transfer({ ...job, bytes }, [bytes.buffer]));
    }, jobs);
  }

  private async ask<Result extends { haul: Haul }>(
    work: (api: Jobs) => Promise<Result | undefined>,
    jobs = 1,
  ): Promise<Result | undefined> {
    const helper = this.helpers.reduce((best, one) => (one.jobs < best.jobs ? one : best));
    if (helper.jobs >= JOBS_A_HELPER)
      return this.ownTurns.add(() => work(this.own), { throwOnTimeout: true }).catch(() => undefined);
    helper.jobs += jobs;
    const result = await work(helper.api).catch(() => undefined);
    helper.jobs -= jobs;
    if (result) unpackTurns(result.haul.pieces);
    return result;
  }

  close(): void {
    this.ownTurns.clear();
    for (const helper of this.helpers) helper.close();
  }
}
