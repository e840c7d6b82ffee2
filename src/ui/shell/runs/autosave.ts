import { messageOf } from '../../../core/errors';
import { hasResults, type Run } from '../../../training/run';
import { dismiss, notify } from '../notices';
import { useLab } from '../currentRun/store';
import { downloadRun } from './downloadRun';

const SAVE_EVERY = 1000;

const unsaved = new Map<string, Run>();
let saving: Promise<void> = Promise.resolve();
let timer: ReturnType<typeof setTimeout> | undefined;
/** The last run that could not be saved. It is kept, so that it can be downloaded after the page has moved on. */
let stranded: { id: string; run: Run } | undefined;

function offerDownload(id: string, run: Run, error: unknown): void {
  const isNews = stranded?.id !== id || run.after;
  stranded = { id, run };
  if (!isNews) return;
  const cause = /quota/i.test(String(error))
    ? 'its storage is full'
    : `its storage is not available (${messageOf(error).split('\n')[0]})`;
  notify({
    topic: 'storage',
    tone: 'warning',
    text: `This browser cannot save the run: ${cause}. Training goes on. Download the run to keep it.`,
    action: { label: 'Download run', run: () => void downloadRun(stranded!.run) },
  });
}

function continueAsCopy(id: string, copyId: string): void {
  const newer = unsaved.get(id);
  if (newer) unsaved.set(copyId, newer);
  unsaved.delete(id);
  if (useLab.getState().id === id) useLab.setState({ id: copyId });
  notify({ topic: 'copy', text: 'Another tab changed this run, so this tab now saves to a copy of it.' });
}

async function saveAll(): Promise<void> {
  for (const id of [...unsaved.keys()]) {
    const run = unsaved.get(id)!;
    unsaved.delete(id);
    try {
      const savedId = await (await import('./database')).saveRun(id, run);
      if (savedId !== id) continueAsCopy(id, savedId);
      if (stranded?.id === id) dismiss('storage');
    } catch (error) {
      offerDownload(id, run, error);
    }
  }
}

/** Resolves when all that the page has shown is written. */
export function saveNow(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  return (saving = saving.then(saveAll));
}

export async function savedRun(id: string, toContinue = true): Promise<Run> {
  await saveNow();
  return (await import('./database')).loadRun(id, toContinue);
}

export function autosave(): void {
  useLab.subscribe(({ run, id, generation, target, backend }, before) => {
    // Loading it at the first save would be a long task in mid-training. That save reports a failure.
    if (backend && !before.backend) import('./database').catch(() => undefined);
    // A run that has only just been opened is saved already.
    const changed = run !== before.run && generation === before.generation;
    if (changed && hasResults(run)) unsaved.set(id, run);
    if (unsaved.size === 0) return;
    if (target === null) void saveNow();
    else timer ??= setTimeout(saveNow, SAVE_EVERY);
  });
  document.addEventListener('visibilitychange', () => void saveNow());
}
