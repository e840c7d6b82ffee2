import { FILE_MODE, Refusal, type Entry } from '../disk';
import { isWithin, join, nameOf, parentOf, showPath } from '../paths';
import { contentAt, entryAt, readArguments, type Command, type Place } from '../session';

/** Where a source lands: inside the target if that is a folder, otherwise under the target's name. */
function destination(source: Place, target: Place, sourceCount: number): string {
  const intoFolder = target.disk.isFolder(target.path);
  const needsFolder = sourceCount > 1 || (/[/\\]$/.test(target.typed) && !source.disk.isFolder(source.path));
  if (!intoFolder && (needsFolder || !target.disk.isFolder(parentOf(target.path))))
    throw new Refusal(`${target.typed}: No such directory`);
  return intoFolder ? join(target.path, nameOf(source.path)) : target.path;
}

/** What cp, mv, scp and rsync all do. */
export function copyAll(sources: Place[], target: Place, recursive: boolean): void {
  for (const source of sources) {
    if (entryAt(source).content === undefined && !recursive)
      throw new Refusal(`${source.typed}: Is a directory (use -r)`);
    if (source.path === '/') throw new Refusal('Refusing to copy the root folder');
    const to = destination(source, target, sources.length);
    if (source.disk === target.disk && isWithin(to, source.path))
      throw new Refusal(`${source.typed}: Cannot put it into itself`);
    for (const [path, entry] of source.disk.tree(source.path))
      target.disk.put(to + path.slice(source.path.length), entry);
  }
}

function listed(name: string, { mode, content }: Entry, long: boolean): string {
  const marked = content === undefined ? `${name}/` : name;
  if (!long) return marked;
  const bits = [...mode].map(
    (digit) => ['---', '--x', '-w-', '-wx', 'r--', 'r-x', 'rw-', 'rwx'][Number(digit)],
  );
  return `${content === undefined ? 'd' : '-'}${bits.join('')} ${marked}`;
}

export const FILE_COMMANDS = {
  ls(words, session) {
    const { operands, has } = readArguments(words, 'lahd1');
    const lines = (operands.length > 0 ? operands : ['.']).flatMap((typed) => {
      const place = session.place(typed);
      const entry = entryAt(place);
      if (entry.content !== undefined || has('d')) return listed(typed, entry, has('l'));
      return place.disk
        .tree(place.path)
        .filter(([path]) => path !== place.path && parentOf(path) === place.path)
        .map(([path, child]) => listed(nameOf(path), child, has('l')));
    });
    return lines.join('\n');
  },
  cd([typed = '~'], session) {
    const place = session.place(typed);
    if (entryAt(place).content !== undefined) throw new Refusal(`${typed}: Not a directory`);
    session.folders[session.side] = place.path;
  },
  pwd: (_, { site, side, folders }) => showPath(site, side, folders[side]),
  echo: (words) => words.join(' '),
  cat(words, session) {
    const contents = readArguments(words, '', 1).operands.map((typed) => contentAt(session.place(typed)));
    return contents.map((text) => (typeof text === 'string' ? text : `(${text.format} data)`)).join('\n');
  },
  mkdir(words, session) {
    const { operands, has } = readArguments(words, 'pv', 1);
    for (const typed of operands) {
      const { disk, path } = session.place(typed);
      if (has('p')) disk.makeFolders(path);
      else if (disk.get(path)) throw new Refusal(`${typed}: File exists`);
      else disk.makeFolder(path);
    }
  },
  cp(words, session) {
    const { operands, has } = readArguments(words, 'rRafpv', 2);
    const places = operands.map((typed) => session.place(typed));
    copyAll(places.slice(0, -1), places.at(-1)!, has('r', 'R', 'a'));
  },
  mv(words, session) {
    const sources = readArguments(words, 'fv', 2).operands.map((typed) => session.place(typed));
    copyAll(sources, sources.pop()!, true);
    for (const { disk, path } of sources) disk.remove(path);
  },
  rm(words, session) {
    const { operands, has } = readArguments(words, 'rRfv', 1);
    for (const place of operands.map((typed) => session.place(typed))) {
      if (has('f') && !place.disk.get(place.path)) continue;
      if (entryAt(place).content === undefined && !has('r', 'R'))
        throw new Refusal(`${place.typed}: Is a directory (use -r)`);
      place.disk.remove(place.path);
    }
  },
  chmod(words, session) {
    const [mode, ...files] = readArguments(words, 'v', 2).operands;
    if (!/^[0-7]{3}$/.test(mode)) throw new Refusal(`invalid mode: '${mode}'`);
    for (const place of files.map((typed) => session.place(typed)))
      place.disk.put(place.path, { ...entryAt(place), mode });
  },
  touch(words, session) {
    for (const typed of readArguments(words, '', 1).operands) {
      const { disk, path } = session.place(typed);
      if (!disk.get(path)) disk.put(path, { mode: FILE_MODE, content: '' });
    }
  },
} satisfies Record<string, Command>;
