/** From what the user dropped or picked to an opened log. */
import { messageOf } from '../../../core/errors';
import type { LogFile } from '../../../logs/read/containers/content';
import { byPath, mayBeLog } from '../../../logs/read/folders';
import { notify } from '../../shell/notices';
import { plural } from '../../components/format';
import { openInput } from './opening';

/** A file chosen by itself is always tried; one in a folder only if its name could be a log's. */
const isWanted = ({ path }: LogFile): boolean => !path.includes('/') || mayBeLog(path);

function open(all: LogFile[], isOther = false): void {
  const tops = new Set(all.sort(byPath).map(({ path }) => path.split('/')[0]));
  const name = tops.size === 1 ? [...tops][0] : plural(all.length, 'file');
  const others = all.filter((file) => !isWanted(file)).map(({ path }) => path);
  openInput(name, { files: all.filter(isWanted), others }, { isOther });
}

function openPicked(picked: File[], isOther?: boolean): void {
  if (picked.length > 0)
    open(
      picked.map((blob) => ({ path: blob.webkitRelativePath || blob.name, blob })),
      isOther,
    );
}

async function filesIn(entry: FileSystemEntry): Promise<LogFile[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return [{ path: entry.fullPath.slice(1), blob }];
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

/** Opens the browser's picker for files, or for one folder. With `isOther` they are the second run. */
export function pick(what: 'files' | 'folder', isOther?: boolean): void {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: what === 'folder',
  });
  input.addEventListener('change', () => openPicked([...input.files!], isOther));
  input.click();
}
