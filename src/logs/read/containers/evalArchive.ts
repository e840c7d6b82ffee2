/** Inspect AI's .eval: a zip with a JSON file for each sample. */
import { Reader, Uint8ArrayWriter, ZipReader } from '@zip.js/zip.js/lib/zip-core.js';
import CRC32 from 'crc-32';
import { inflateSync } from 'fflate';
import { decompress } from 'fzstd';
import { InputError, messageOf } from '../../../core/errors';
import { byPath } from '../folders';
import type { Content } from './content';
import { entryOf, MAX_AT_ONCE, type Batch } from './entry';
import { parseBytes } from '../json';

/** By the zip's number for the method. Newer logs use Zstandard, which zip libraries leave to their callers. */
const METHODS: Record<number, (packed: Uint8Array) => Uint8Array> = {
  0: (bytes) => bytes,
  8: inflateSync,
  93: decompress,
};

export async function* evalSamples(content: Content): AsyncGenerator<Batch> {
  const size = await content.size();
  const reader = Object.assign(new Reader(undefined), {
    size,
    readUint8Array: (start: number, length: number) => content.read(start, start + length),
  });
  try {
    const listed = await new ZipReader(reader, { useWebWorkers: false }).getEntries();
    // A sample that was written again replaces its earlier self.
    const samples = [...new Map(listed.map((entry) => [entry.filename, entry]))]
      .filter(([path]) => /^samples\/.+\.json$/.test(path))
      .map(([path, entry]) => ({ path, entry }))
      .sort(byPath);
    if (samples.length === 0)
      throw new Error('it holds no samples of an Inspect AI log. Unpack it, and open the folder');
    for (const [index, { path, entry }] of samples.entries()) {
      const unpack = METHODS[entry.compressionMethod];
      if (entry.directory || !unpack || entry.uncompressedSize > MAX_AT_ONCE)
        throw new Error(`${path} is over 500 MB, or packed in an unknown way`);
      const packed = await entry.getData<Uint8Array>(new Uint8ArrayWriter(), { passThrough: true });
      const bytes = unpack(packed);
      if (CRC32.buf(bytes) >>> 0 !== entry.signature) throw new Error(`${path} does not match its checksum`);
      yield {
        entries: [entryOf(path, parseBytes(bytes))],
        offset: (size * (index + 1)) / samples.length,
      };
    }
  } catch (error) {
    if (error instanceof DOMException) throw error;
    throw new InputError(`This zip file cannot be read: ${messageOf(error).replace(/\.$/, '')}.`);
  }
}
