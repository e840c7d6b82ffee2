import { FILE_MODE, Refusal, type Content } from '../disk';
import { join, parentOf } from '../paths';
import { contentAt, entryAt, readArguments, type Command, type Place, type Session } from '../session';

type Files = [string, Content][];

/** The files at or under a place, named from its parent folder. */
function filesAt(place: Place): Files {
  entryAt(place);
  const prefix = join(parentOf(place.path), '');
  return place.disk
    .tree(place.path)
    .flatMap(([path, { content }]): Files =>
      content === undefined ? [] : [[path.slice(prefix.length), content]],
    );
}

function write({ disk, path }: Place, content: Content): void {
  disk.put(path, { mode: FILE_MODE, content });
}

function open(place: Place, format: 'tar' | 'zip'): Files {
  const outer = contentAt(place);
  const content =
    format === 'tar' && typeof outer !== 'string' && outer.format === 'gzip' ? outer.inner : outer;
  if (typeof content === 'string' || content.format !== format)
    throw new Refusal(`${place.typed}: Not a ${format} archive`);
  return content.files;
}

function unpack(files: Files, into: Place): void {
  for (const [name, content] of files) {
    const path = join(into.path, name);
    into.disk.makeFolders(parentOf(path));
    write({ ...into, path }, content);
  }
}

function replace(place: Place, name: string, content: Content, keep: boolean, session: Session): void {
  write(session.place(name), content);
  if (!keep) place.disk.remove(place.path);
}

const names = (files: Files): string[] => files.map(([name]) => name);

export const ARCHIVE_COMMANDS = {
  /** There is no -C: it extracts into the current folder. */
  tar([first = '', ...rest], session) {
    const { operands, has, values } = readArguments([first.replace(/^(?=\w)/, '-'), ...rest], 'cxtzvf:');
    const name = values.get('f');
    if (name === undefined || !has('c', 'x', 't'))
      throw new Refusal('give one of -c, -x and -t, and -f ARCHIVE');
    const archive = session.place(name);
    if (has('t')) return names(open(archive, 'tar')).join('\n');
    if (has('x')) return unpack(open(archive, 'tar'), session.place('.'));
    if (operands.length === 0) throw new Refusal('nothing to pack');
    const packed: Content = {
      format: 'tar',
      files: operands.flatMap((typed) => filesAt(session.place(typed))),
    };
    write(archive, has('z') ? { format: 'gzip', inner: packed } : packed);
  },
  /** Without -r it leaves out what a folder holds, and does not complain. */
  zip(words, session) {
    const { operands, has } = readArguments(words, 'rRq', 2);
    const [archive, ...sources] = operands.map((typed) => session.place(typed));
    const files = sources.filter(({ disk, path }) => has('r', 'R') || !disk.isFolder(path)).flatMap(filesAt);
    write(archive, { format: 'zip', files });
    return names(files)
      .map((name) => `adding: ${name}`)
      .join('\n');
  },
  unzip(words, session) {
    const { operands, has, values } = readArguments(words, 'loqd:', 1);
    const files = open(session.place(operands[0]), 'zip');
    if (!has('l')) unpack(files, session.place(values.get('d') ?? '.'));
    return [...names(files), `${files.length} files`].join('\n');
  },
  gzip(words, session) {
    const { operands, has } = readArguments(words, 'kfv', 1);
    for (const place of operands.map((typed) => session.place(typed)))
      replace(place, `${place.path}.gz`, { format: 'gzip', inner: contentAt(place) }, has('k'), session);
  },
  gunzip(words, session) {
    const { operands, has } = readArguments(words, 'kfv', 1);
    for (const place of operands.map((typed) => session.place(typed))) {
      const content = contentAt(place);
      if (typeof content === 'string' || content.format !== 'gzip' || !place.path.endsWith('.gz'))
        throw new Refusal(`${place.typed}: Not in gzip format`);
      replace(place, place.path.slice(0, -'.gz'.length), content.inner, has('k'), session);
    }
  },
} satisfies Record<string, Command>;
