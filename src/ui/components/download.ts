import type { Cell } from '../../logs/report/csv';

export function download(name: string, content: BlobPart, type = 'text/plain'): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A title as a file's name, without the extension. */
export function fileStem(title: string): string {
  return (
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'credit-lab'
  );
}

/** A file that comes with the lab. */
export async function fetchShipped(address: string): Promise<Blob> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.blob();
}

/** Without the byte-order mark, Excel would not read it as UTF-8. */
export async function downloadTable(name: string, rows: Cell[][]): Promise<void> {
  const { toCsv } = await import('../../logs/report/csv');
  download(name, `\ufeff${toCsv(rows)}`, 'text/csv');
}
