import { fileWriter, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import type { TurnTable } from '../logs/inspect/exports';

/** A row group for each few megabytes of the log. */
export async function writeParquet(path: string, { columns, rows }: TurnTable): Promise<void> {
  const schema = schemaFromColumnData({
    columnData: columns.map((column) => ({ ...column, data: [], nullable: true })),
  });
  const writer = new ParquetWriter({ writer: fileWriter(path), schema });
  for await (const some of rows) {
    const columnData = columns.map(({ name }, at) => ({ name, data: some.map((row) => row[at] ?? null) }));
    if (some.length > 0) await writer.write({ columnData, rowGroupSize: some.length });
  }
  await writer.finish();
}
