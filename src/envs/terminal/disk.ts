import { isWithin, parentOf } from './paths';

/** Text, an archive of files by relative path, or a gzipped file. */
export type Content =
  string | { format: 'tar' | 'zip'; files: [string, Content][] } | { format: 'gzip'; inner: Content };

/** A folder has no content. */
export interface Entry {
  mode: string;
  content?: Content;
}

export const FILE_MODE = '644';
const FOLDER: Entry = { mode: '755' };
/** Copying a folder into itself doubles it, so one line could otherwise fill the real memory. */
const CAPACITY = 500;

/** A command failed. The shell prints the message after the command's name. */
export class Refusal {
  constructor(readonly message: string) {}
}

/** One machine's files, in memory. Entries are replaced, never changed, so copies can share them. */
export class Disk {
  private readonly entries = new Map<string, Entry>([['/', FOLDER]]);

  constructor(initial: [string, Entry][]) {
    for (const [path, entry] of initial) {
      this.makeFolders(parentOf(path));
      this.entries.set(path, entry);
    }
  }

  get(path: string): Entry | undefined {
    return this.entries.get(path);
  }

  isFolder(path: string): boolean {
    const entry = this.entries.get(path);
    return entry !== undefined && entry.content === undefined;
  }

  /** The path and everything under it, each folder before what it holds. */
  tree(root: string): [string, Entry][] {
    return [...this.entries].filter(([path]) => isWithin(path, root)).sort(([a], [b]) => (a < b ? -1 : 1));
  }

  /** Its folder must exist, and a file and a folder never replace each other. */
  put(path: string, entry: Entry): void {
    if (!this.isFolder(parentOf(path))) throw new Refusal('No such file or directory');
    const old = this.entries.get(path);
    if (!old && this.entries.size >= CAPACITY) throw new Refusal('No space left on device');
    if (old && this.isFolder(path) !== (entry.content === undefined))
      throw new Refusal(this.isFolder(path) ? 'Is a directory' : 'Not a directory');
    this.entries.set(path, entry);
  }

  makeFolder(path: string): void {
    this.put(path, FOLDER);
  }

  makeFolders(path: string): void {
    if (this.isFolder(path)) return;
    this.makeFolders(parentOf(path));
    this.makeFolder(path);
  }

  remove(root: string): void {
    if (root === '/') throw new Refusal('Refusing to remove the root folder');
    for (const [path] of this.tree(root)) this.entries.delete(path);
  }
}
