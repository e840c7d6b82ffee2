import { renameSync, rmSync } from 'node:fs';
import { fileWriter, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import type { TurnTable } from '../logs/inspect/exports';

/** A row group for each few megabytes of the log. The file appears only once it is whole. */
export async function writeParquet(path: string, { columns, rows }: TurnTable): Promise<void> {
  const partial = `${path}.${process.pid}`;
  const discard = (): void => rmSync(partial, { force: true });
  const stop = (): never => (discard(), process.exit(130));
  process.once('SIGINT', stop);
  try {
    const schema = schemaFromColumnData({
      columnData: columns.map((column) => ({ ...column, data: [], nullable: true })),
    });
    const writer = new ParquetWriter({ writer: fileWriter(partial), schema });
    for await (const some of rows) {
      const columnData = columns.map(({ name }, at) => ({ name, data: some.map((row) => row[at] ?? null) }));
      if (some.length > 0) await writer.write({ columnData, rowGroupSize: some.length });
    }
    await writer.finish();
    renameSync(partial, path);
  } finally {
    process.off('SIGINT', stop);
    discard();
  }
}
