/** From what the user dropped or picked to an opened log. */
import { messageOf } from '../../core/errors';
import type { LogFile } from '../../traces/logs/containers';
import { byPath, mayBeLog } from '../../traces/logs/folders';
import { notify } from '../app/notices';
import { plural } from '../shared/format';
import { openInput } from './store';

/** A file chosen by itself is always tried; one in a folder only if its name could be a log's. */
const isWanted = (path: string): boolean => !path.includes('/') || mayBeLog(path);

function open(files: LogFile[]): void {
  const tops = new Set(files.map(({ path }) => path.split('/')[0]));
  const name = tops.size === 1 ? [...tops][0] : plural(files.length, 'file');
  void openInput(name, { files: files.sort(byPath) });
}

export function openPicked(picked: File[]): void {
  if (picked.length === 0) return;
  const files = picked.map((blob) => ({ path: blob.webkitRelativePath || blob.name, blob }));
  open(files.filter(({ path }) => isWanted(path)));
}

async function filesIn(entry: FileSystemEntry): Promise<LogFile[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    if (!isWanted(path)) return [];
    return [
      { path, blob: await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle)) },
    ];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: LogFile[][] = [];
  // A reader hands over a hundred entries at a time.
  for (;;) {
    const children = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (children.length === 0) return found.flat();
    found.push(...(await Promise.all(children.map(filesIn))));
  }
}

export async function openDropped({ items, files }: DataTransfer): Promise<void> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return openPicked([...files]);
  try {
    open((await Promise.all(entries.map(filesIn))).flat());
  } catch (error) {
    notify({ topic: 'drop', tone: 'error', text: `The folder could not be read: ${messageOf(error)}` });
  }
}

/** Opens the browser's picker for files, or for one folder. */
export function pick(what: 'files' | 'folder'): void {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: what === 'folder',
  });
  input.addEventListener('change', () => openPicked([...input.files!]));
  input.click();
}
