/** Paths are kept absolute and with slashes. Windows shows the root as C:\. */

export const HOMES = { Windows: '/Users/user', macOS: '/Users/user', Linux: '/home/user' };
export type System = keyof typeof HOMES;

export type Side = 'local' | 'remote';

/** What the player is told about the two machines. The server always runs Linux. */
export interface Site {
  system: System;
  host: string;
  user: string;
}

export function homeOf({ system, user }: Site, side: Side): string {
  return side === 'local' ? HOMES[system] : `/home/${user}`;
}

export function isWindows({ system }: Site, side: Side): boolean {
  return side === 'local' && system === 'Windows';
}

export function loginOf({ user, host }: Site): string {
  return `${user}@${host}`;
}

export function showPath(site: Site, side: Side, path: string): string {
  return isWindows(site, side) ? `C:${path.replaceAll('/', '\\')}` : path;
}

export function resolvePath(site: Site, side: Side, from: string, typed: string): string {
  const slashed = isWindows(site, side) ? typed.replaceAll('\\', '/').replace(/^c:/i, '/') : typed;
  const expanded = slashed.replace(/^~(?=\/|$)/, homeOf(site, side));
  const parts: string[] = [];
  for (const part of (expanded.startsWith('/') ? expanded : `${from}/${expanded}`).split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return `/${parts.join('/')}`;
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function join(folder: string, name: string): string {
  return folder === '/' ? `/${name}` : `${folder}/${name}`;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(join(folder, ''));
}
