import { entriesIn } from '../../src/logs/read/containers/lines';
import { fillOutline } from '../../src/logs/read/outline';
import { RecordReader } from '../../src/logs/read/records';
import { rowsOfTable } from '../../src/logs/read/tables';

function linesOf(text: string) {
  const bytes = new TextEncoder().encode(text);
  return { bytes, ends: [bytes.length], offset: 0, line: 1 };
}

/** What is kept of each line when it is skimmed, and when it is parsed whole. Each is a batch, so that none gives up skimming. */
export function bothWays(texts: string[], columns = {}) {
  const batches = texts.map(linesOf);
  const rows = batches.flatMap((lines) =>
    [...entriesIn(lines)].flatMap(({ row }) => (row ? rowsOfTable(row) : [])),
  );
  const outline = { fields: [], isBare: false, isSettled: false, plan: undefined };
  const sample = fillOutline(
    outline,
    rows,
    { path: 'log.jsonl', columns, sidecars: new Map(), tabular: false },
    false,
  );
  const { plan } = outline;
  if (!plan) return { skimmed: [], whole: [] };
  const reader = () => new RecordReader(plan, sample);
  return {
    skimmed: batches.map((lines) => reader().takeLines(lines, 0)),
    whole: batches.map((lines) => reader().take(entriesIn(lines), 0)),
  };
}
