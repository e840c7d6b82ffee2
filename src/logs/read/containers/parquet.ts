import { decompress } from 'fzstd';
import { parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { gunzipped } from '../../../core/gzip';
import { InputError, messageOf } from '../../../core/errors';
import type { Content } from './content';
import { MAX_AT_ONCE, type Batch } from './entry';

const MAX_ROWS = 2_000_000;

const compressors = {
  ZSTD: (packed: Uint8Array) => decompress(packed),
  GZIP: gunzipped,
};

/** One row group at a time. */
export async function* parquetRows(content: Content): AsyncGenerator<Batch> {
  const byteLength = await content.size();
  const slice = async (start: number, end = byteLength): Promise<ArrayBuffer> =>
    (await content.read(start, end)).slice().buffer;
  const file = { byteLength, slice };
  try {
    const metadata = await parquetMetadataAsync(file);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      if (group.total_byte_size > MAX_AT_ONCE || group.num_rows > MAX_ROWS)
        throw new Error(
          'a row group holds more than 500 MB or 2 million rows. Write it with smaller row groups',
        );
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd });
      const entries = rows.map((row, index) => ({ where: `row ${rowStart + index + 1}`, row }));
      yield { entries, offset: (byteLength * rowEnd) / Number(metadata.num_rows) };
      rowStart = rowEnd;
    }
  } catch (error) {
    if (error instanceof DOMException) throw error;
    throw new InputError(`This parquet file cannot be read: ${messageOf(error)}.`);
  }
}
