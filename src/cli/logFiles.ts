/** Logs on disk, read by range. */
import { closeSync, mkdtempSync, openSync, read as readFrom, rmSync, writeSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { promisify } from 'node:util';
import { InputError, messageOf } from '../core/errors';
import { keepInBlob, type Bytes, type Keep, type LogFile } from '../logs/read/containers/content';
import { byPath, mayBeLog } from '../logs/read/folders';

function opened(path: string): number {
  try {
    return openSync(path, 'r');
  } catch (error) {
    throw new InputError(`It cannot be opened: ${messageOf(error)}.`);
  }
}

async function readAt(descriptor: number, start: number, length: number): Promise<ArrayBuffer> {
  const bytes = Buffer.allocUnsafeSlow(length);
  const { bytesRead } = await promisify(readFrom)(descriptor, bytes, 0, length, start);
  return bytesRead === length ? bytes.buffer : bytes.buffer.slice(0, bytesRead);
}

/** Only its first `size` bytes are ever read, as a trainer may still be adding to it. */
function bytesAt(path: string, size: number): Bytes {
  const read = async (start: number, end: number): Promise<ArrayBuffer> => {
    // Opened at once, so that the disk works while this thread parses.
    const descriptor = opened(path);
    try {
      return await readAt(descriptor, start, end - start);
    } finally {
      closeSync(descriptor);
    }
  };
  return { size, slice: (start, end) => ({ arrayBuffer: () => read(start, end) }) };
}

export interface Listing {
  files: LogFile[];
  /** What else their folders hold. */
  others: string[];
}

const slashed = (path: string): string => path.replaceAll(sep, '/');

/** A file that is named is always tried, and one in a folder only if its name could be a log's. */
export async function listLogs(paths: string[]): Promise<Listing> {
  const files = new Map<string, LogFile>();
  const others: string[] = [];
  for (const given of paths) {
    const found = await stat(given).catch(() => {
      throw new InputError(`Cannot open ${given}: there is no such file or folder.`);
    });
    // A pipe can be read only once.
    if (found.isFIFO()) files.set(given, { path: given, blob: new Blob([await readFile(given)]) });
    const names = found.isDirectory()
      ? (await readdir(given, { recursive: true })).map((name) => join(given, name))
      : [given];
    for (const { path } of names.map((name) => ({ path: slashed(name) })).sort(byPath)) {
      const file = await stat(path).catch(() => undefined);
      if (file?.isFile() && (found.isFile() || mayBeLog(path)))
        files.set(path, { path, blob: bytesAt(path, file.size), modified: file.mtimeMs });
      else if (found.isDirectory() && !file?.isDirectory()) others.push(path);
    }
  }
  return { files: [...files.values()], others };
}

const IN_MEMORY = 2 ** 26;

/** Past 64 MB, unpacked text goes to a temporary file. It has no name from the start, so it goes with the process. */
export function keepOnDisk(): Keep {
  let [held, written] = [0, 0];
  let descriptor: number | undefined;
  return (bytes) => {
    if ((held += bytes.length) <= IN_MEMORY) return keepInBlob(bytes);
    if (descriptor === undefined) {
      const folder = mkdtempSync(join(tmpdir(), 'credit-lab-'));
      descriptor = openSync(join(folder, 'unpacked'), 'w+');
      rmSync(folder, { recursive: true });
    }
    const offset = written;
    for (let done = 0; done < bytes.length;)
      done += writeSync(descriptor, bytes, done, bytes.length - done, offset + done);
    written += bytes.length;
    return placeIn(descriptor, offset, bytes.length);
  };
}

function placeIn(descriptor: number, offset: number, size: number): Bytes {
  const read = async (start: number, end: number): Promise<ArrayBuffer> =>
    readAt(descriptor, offset + start, end - start);
  return { size, slice: (start, end) => ({ arrayBuffer: () => read(start, end) }) };
}
