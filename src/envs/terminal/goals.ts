import type { Content, Disk } from './disk';
import type { Side } from './paths';

/** One condition on a path. A task is done when all of its checks hold at once. */
export type Check = { side: Side; path: string } & (
  { is: 'absent' | 'folder' } | { is: 'file'; content: Content } | { is: 'mode'; mode: string }
);

/** Text must be equal. An archive must be of the same format and hold every wanted file. */
function matches(found: Content | undefined, wanted: Content): boolean {
  if (typeof wanted === 'string' || typeof found !== 'object') return found === wanted;
  if (wanted.format === 'gzip') return found.format === 'gzip' && matches(found.inner, wanted.inner);
  if (found.format !== wanted.format) return false;
  const held = new Map(found.files);
  return wanted.files.every(([name, content]) => matches(held.get(name), content));
}

export function holds(check: Check, disks: Record<Side, Disk>): boolean {
  const disk = disks[check.side];
  const entry = disk.get(check.path);
  if (check.is === 'file') return matches(entry?.content, check.content);
  if (check.is === 'mode') return entry?.mode === check.mode;
  return check.is === 'folder' ? disk.isFolder(check.path) : entry === undefined;
}
