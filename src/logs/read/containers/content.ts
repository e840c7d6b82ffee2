/** A file's bytes, by range, whether it is plain or compressed. */
import { Unzip, UnzipInflate } from 'fflate';
import { Decompress } from 'fzstd';
import { InputError, messageOf } from '../../../core/errors';
import { CheckedGunzip } from '../../../core/gzip';

/** What is needed of a Blob. A file on disk or on a server can be one too. */
export interface Bytes {
  size: number;
  /** All of them, if they are in memory. They are then read without a copy. */
  held?: Uint8Array;
  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
}

export interface LogFile {
  /** With forward slashes, and with its folders when it came in one. */
  path: string;
  blob: Bytes;
  /** When it last changed, for a file that is followed. */
  modified?: number;
}

/** Puts bytes somewhere outside the heap. A browser moves large blobs to disk by itself. */
export type Keep = (bytes: Uint8Array) => Bytes;

export const keepInBlob: Keep = (bytes) => new Blob([bytes as BlobPart]);

export const keepInMemory: Keep = (bytes) => ({
  size: bytes.length,
  held: bytes,
  slice: (start, end) => ({ arrayBuffer: async () => bytes.slice(start, end).buffer }),
});

export interface Content {
  isPacked: boolean;
  /** Fewer bytes come back only at the end. */
  read(start: number, end: number): Promise<Uint8Array>;
  size(): Promise<number>;
  /** How many of the file's own bytes lie behind this offset. */
  consumed(offset: number): number;
  /** Why a compressed file ended early. */
  fault?: string;
}

export const MAX_BYTES = 2 ** 40;

export function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new InputError('At most 1 TB can be opened at once. Open fewer steps.');
}

export async function bytesOf(blob: Bytes, start = 0, end = blob.size): Promise<Uint8Array> {
  const last = Math.min(end, blob.size);
  if (blob.held) return blob.held.subarray(start, last);
  return new Uint8Array(start < last ? await blob.slice(start, last).arrayBuffer() : new ArrayBuffer(0));
}

export function concatenated(parts: Uint8Array[]): Uint8Array {
  if (parts.length === 1) return parts[0];
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((start, part) => (whole.set(part, start), start + part.length), 0);
  return whole;
}

/** Several files' bytes, one after the other. */
export function joinedBytes(parts: Bytes[]): Bytes {
  let size = 0;
  const placed = parts.map((blob) => ({ blob, start: (size += blob.size) - blob.size }));
  const read = async (from: number, to: number): Promise<ArrayBuffer> => {
    const found: Uint8Array[] = [];
    for (const { blob, start } of placed)
      found.push(await bytesOf(blob, Math.max(0, from - start), to - start));
    return concatenated(found).buffer as ArrayBuffer;
  };
  return { size, slice: (from, to) => ({ arrayBuffer: () => read(from, to) }) };
}

const BLOCK = 2 ** 22;

/** Holds what cannot be read again from its file by range: unpacked bytes, and the records of tables. */
export class Spool {
  length = 0;
  private readonly blocks: { start: number; blob: Bytes }[] = [];
  private waiting: Uint8Array[] = [];
  private kept = 0;

  constructor(private readonly keep: Keep) {}

  append(bytes: Uint8Array): void {
    checkSize((this.length += bytes.length));
    this.waiting.push(bytes);
    if (this.length - this.kept >= BLOCK) this.flush();
  }

  flush(): void {
    if (this.kept === this.length) return;
    this.blocks.push({ start: this.kept, blob: this.keep(concatenated(this.waiting)) });
    [this.waiting, this.kept] = [[], this.length];
  }

  async read(from: number, to: number): Promise<Uint8Array> {
    if (to > this.kept) this.flush();
    const touched = this.blocks.filter(({ start, blob }) => start < to && start + blob.size > from);
    return concatenated(
      await Promise.all(
        touched.map(({ start, blob }) => bytesOf(blob, Math.max(0, from - start), to - start)),
      ),
    );
  }
}

type Unpacker = new (onData: (bytes: Uint8Array) => void) => { push(bytes: Uint8Array, last: boolean): void };

/** Both of these go on past the first member or frame, which a log that was appended to has many of. */
const PACKINGS: [magic: string, Unpacker][] = [
  ['31,139,8', CheckedGunzip],
  ['40,181,47', Decompress],
];

/** A zip that holds one log, as in `train.jsonl.zip`. */
class Unzipper extends Unzip {
  constructor(onData: (bytes: Uint8Array) => void) {
    let isFound = false;
    super((entry) => {
      if (/\/$|^__MACOSX\//.test(entry.name)) return;
      if (isFound) throw new InputError('This zip holds several files. Unpack it, and open the folder.');
      isFound = true;
      entry.ondata = (error, bytes) => {
        if (error) throw error;
        onData(bytes);
      };
      entry.start();
    });
    this.register(UnzipInflate);
  }
}

/** It unpacks only as far as it is asked to, so a first view need not wait for the end. */
function unpacked(blob: Bytes, Packing: Unpacker, keep: Keep): Content {
  const spool = new Spool(keep);
  const unpacker = new Packing((bytes) => spool.append(bytes.slice()));
  let done = 0;
  let filling = Promise.resolve();
  async function fill(end: number): Promise<void> {
    while (spool.length < end && done < blob.size) {
      const packed = await bytesOf(blob, done, done + 2 ** 18);
      done = packed.length > 0 ? done + packed.length : blob.size;
      try {
        unpacker.push(packed, done >= blob.size);
      } catch (error) {
        if (error instanceof InputError) throw error;
        [content.fault, done] = [
          `its compressed data is cut off or damaged (${messageOf(error)})`,
          blob.size,
        ];
      }
    }
  }
  const filled = (end: number): Promise<void> => (filling = filling.then(() => fill(end)));
  const content: Content = {
    isPacked: true,
    read: (start, end) => filled(end).then(() => spool.read(start, end)),
    size: () => filled(Infinity).then(() => spool.length),
    consumed: () => done,
  };
  return content;
}

/** `blob` is looked up at each read, so that a followed file may grow. */
export function plainContent(file: LogFile): Content {
  return {
    isPacked: false,
    read: (start, end) => bytesOf(file.blob, start, end),
    size: async () => file.blob.size,
    consumed: (offset) => offset,
  };
}

export async function openContent(file: LogFile, keep = keepInBlob): Promise<Content> {
  const magic = (await bytesOf(file.blob, 0, 3)).join();
  const isZipped = magic === '80,75,3' && /\.(jsonl?|ndjson|csv|tsv)\.zip$/i.test(file.path);
  const Packing = isZipped ? Unzipper : PACKINGS.find(([start]) => start === magic)?.[1];
  return Packing ? unpacked(file.blob, Packing, keep) : plainContent(file);
}
