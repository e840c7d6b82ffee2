/** Holds one opened log, so that neither parsing it nor scoring it blocks the page. */
import { InputError } from '../../core/errors';
import { UnreadableLog } from '../../traces/logs';
import type { LogFile } from '../../traces/logs/containers';
import type { Field } from '../../traces/logs/fields';
import type { Columns } from '../../traces/logs/format';
import {
  Inspector,
  type Contents,
  type Overview,
  type Scored,
  type Side,
} from '../../analysis/inspect/inspector';
import { openFiles, openRun, type Opened } from '../../analysis/inspect/open';
import type { Edits } from '../../analysis/inspect/report';
import type { Run } from '../../training/run';
import { startWorkerBackend } from '../backend';
import { registry } from '../registry';

export type Input = { files: LogFile[]; columns?: Columns } | { run: Run } | 'sample';

/** Returned, not thrown, as an error loses its fields on the way to the page. */
export interface Refusal {
  refusal: string;
  fields: Field[];
}

/** Tables here are small and of ever new shapes, where a GPU's readbacks and shader builds would only cost. */
const started = startWorkerBackend('wasm');
let inspector: Inspector;

async function read(input: Input, onProgress: (share: number) => void): Promise<Opened> {
  if (input === 'sample')
    return openRun(await (await import('../../analysis/inspect/sample')).sampleRun(onProgress));
  return 'run' in input
    ? openRun(input.run)
    : openFiles(input.files, { columns: input.columns, onProgress }, registry);
}

export async function open(input: Input, onProgress: (share: number) => void): Promise<Contents | Refusal> {
  await started;
  try {
    inspector = new Inspector(await read(input, (share) => void onProgress(share)), registry);
    return inspector.contents();
  } catch (error) {
    if (error instanceof DOMException && error.name === 'NotReadableError')
      return {
        refusal:
          'A file has changed since it was chosen. Choose it again, or a copy if it is still being written.',
        fields: [],
      };
    if (!(error instanceof InputError)) throw error;
    return { refusal: error.message, fields: error instanceof UnreadableLog ? error.fields : [] };
  }
}

const SLICE_MS = 8;
/** The scoring and edits that the page asked about last. */
let wanted = '';

/** Works in slices, so that the group on screen is re-scored meanwhile. It ends once the page wants another scoring. */
export function overview(side: Side, edits: Edits): Promise<Overview> {
  const own = (wanted = JSON.stringify([side, edits]));
  let resumed = performance.now();
  return inspector.overview(side, edits, async () => {
    if (performance.now() - resumed < SLICE_MS) return;
    await new Promise((resume) => setTimeout(resume));
    if (own !== wanted) throw new Error('The scoring has changed.');
    resumed = performance.now();
  });
}

export function score(index: number, sides: Side[], edits: Edits): Promise<Scored[]> {
  wanted = JSON.stringify([sides[0], edits]);
  return Promise.all(sides.map((side) => inspector.score(index, side, edits)));
}

export function search(text: string): number[] {
  return inspector.search(text);
}

export function exportJsonl(): Blob {
  return new Blob(inspector.exportLines());
}

export async function exportCsv(side: Side, edits: Edits): Promise<Blob> {
  // The byte order mark tells spreadsheets that it is UTF-8.
  return new Blob(['\uFEFF', ...(await inspector.exportCsv(side, edits))]);
}
