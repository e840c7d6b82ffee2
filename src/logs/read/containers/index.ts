/** From a file to its records, whatever holds them: JSONL, JSON, CSV, parquet or an .eval archive. */
import { InputError, messageOf } from '../../../core/errors';
import { decodeText } from '../../../core/text';
import { PACKED } from '../folders';
import { decoded, parseJson } from '../json';
import { excerpt } from '../values';
import type { Content } from './content';
import { csvRows } from './csv';
import { entryOf, MAX_AT_ONCE, rowOf, type Batch } from './entry';
import { jsonLines, type Cursor } from './lines';

export interface Container {
  /** Flat columns, from CSV or parquet. */
  tabular: boolean;
  /** Of JSONL, whose `batches` go on from where they stopped. */
  cursor?: Cursor;
  batches(): AsyncGenerator<Batch>;
}

export async function wholeText(content: Content): Promise<string> {
  return decodeText(await content.read(0, await content.size()));
}

/** With `isLines`, the document is a list that has an item on each line. */
async function* jsonDocument(content: Content, isLines = false): AsyncGenerator<Batch> {
  const offset = await content.size();
  if (offset > MAX_AT_ONCE)
    throw new InputError(
      'One JSON document may have 500 MB at most. Write it as JSONL, a record a line: jq -c ".[]" does that.',
    );
  const text = await wholeText(content);
  let value: unknown;
  try {
    value = parseJson(
      isLines
        ? `[${text
            .trim()
            .split(/[\r\n]+/)
            .filter((line) => line.trim())
            .join()}]`
        : text.trim(),
    );
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`It is not valid JSON, or it is cut off: ${excerpt(messageOf(error), 160)}`);
  }
  const isList = Array.isArray(value) && !rowOf(value);
  yield {
    offset,
    entries: isList
      ? (value as unknown[]).map((item, index) => entryOf(`record ${index + 1}`, item))
      : [entryOf('the file', value)],
  };
}

const HEAD = 2 ** 16;

/** `waits` is for a file that is still being written. */
export async function openContainer(path: string, content: Content, waits = false): Promise<Container> {
  const name = path.replace(PACKED, '');
  const start = await content.read(0, HEAD);
  const magic = String.fromCharCode(...start.subarray(0, 4));
  if (name.endsWith('.parquet') || magic === 'PAR1') {
    const { parquetRows } = await import('./parquet');
    return { tabular: true, batches: () => parquetRows(content) };
  }
  if (magic === 'PK\x03\x04') {
    const { evalSamples } = await import('./evalArchive');
    return { tabular: false, batches: () => evalSamples(content) };
  }

  const text = decodeText(start, new TextDecoder('utf-8', { fatal: true }), true);
  const lineEnd = text.includes('\r') && !text.includes('\n') ? 13 : 10;
  const head = lineEnd === 13 ? text.replaceAll('\r', '\n') : text;
  const first = /\S/.exec(head)?.[0];
  if (first === undefined)
    throw new InputError(content.fault ? `It is empty, as ${content.fault}.` : 'It is empty.');
  if (head.slice(0, 200).includes('\0'))
    throw new InputError('It is not UTF-8 text. Unpack it if it is an archive, or save it again as UTF-8.');
  const asCsv = { tabular: true, batches: () => csvRows(content) };
  if (/\.[ct]sv$/i.test(name)) return asCsv;
  // A document that is laid out over lines opens with a bracket alone. A line may be a list too, if it is one of messages.
  const isDocument =
    /^\s*[[{]\s*\n/.test(head) ||
    (first === '[' && !/^\s*\[\s*\{\s*"(role|from|content)"[^\n]*(\]\s*\n|$)/.test(head));
  const isNamedLines = /\.(jsonl|ndjson)$/i.test(name);
  const opensWithLine = first === '[' || /^\s*\{[^\n]*(\}\s*\n|$)/.test(head) || /^\{.*\}\s*$/m.test(head);
  if (!isDocument && (isNamedLines || opensWithLine)) {
    // A message or an event a line is one rollout.
    if (first === '{' && rowOf([decoded(head.trim().split('\n', 1)[0])]))
      return { tabular: false, batches: () => jsonDocument(content, true) };
    const cursor = { offset: 0, line: 1, lineEnd };
    return { tabular: false, cursor, batches: () => jsonLines(content, cursor, waits) };
  }
  const isJson = first === '{' || first === '[' || /\.json$/i.test(name);
  return isJson ? { tabular: false, batches: () => jsonDocument(content) } : asCsv;
}
