import { Disk, Refusal, type Content, type Entry } from './disk';
import { homeOf, resolvePath, type Side, type Site } from './paths';

/** A path on one machine, with the way it was typed, for messages. */
export interface Place {
  disk: Disk;
  path: string;
  typed: string;
}

/** The two machines, and where the player is on them. */
export class Session {
  side: Side = 'local';
  readonly disks: Record<Side, Disk>;
  readonly folders: Record<Side, string>;

  constructor(
    readonly site: Site,
    files: Record<Side, [string, Entry][]>,
  ) {
    this.disks = { local: new Disk(files.local), remote: new Disk(files.remote) };
    this.folders = { local: homeOf(site, 'local'), remote: homeOf(site, 'remote') };
    this.disks.local.makeFolders(this.folders.local);
    this.disks.remote.makeFolders(this.folders.remote);
  }

  place(typed: string, side = this.side): Place {
    return { disk: this.disks[side], path: resolvePath(this.site, side, this.folders[side], typed), typed };
  }
}

/** Takes the words after its name, and returns what it prints. */
export type Command = (words: string[], session: Session) => string | void;

export function entryAt({ disk, path, typed }: Place): Entry {
  const entry = disk.get(path);
  if (!entry) throw new Refusal(`${typed}: No such file or directory`);
  return entry;
}

export function contentAt(place: Place): Content {
  const { content } = entryAt(place);
  if (content === undefined) throw new Refusal(`${place.typed}: Is a directory`);
  return content;
}

export interface Arguments {
  operands: string[];
  has(...flags: string[]): boolean;
  /** The word after each flag that takes one. */
  values: Map<string, string>;
}

const LONG_FLAGS = new Map(
  Object.entries({
    recursive: 'r',
    parents: 'p',
    force: 'f',
    create: 'c',
    extract: 'x',
    list: 't',
    gzip: 'z',
  }),
);

/** `allowed` lists a command's flags as getopt does: a colon follows each one that takes a value. */
export function readArguments(words: string[], allowed: string, leastOperands = 0): Arguments {
  const flags = new Set<string>();
  const values = new Map<string, string>();
  const operands: string[] = [];
  const left = [...words];
  for (let word = left.shift(); word !== undefined; word = left.shift()) {
    if (!/^-./.test(word)) {
      operands.push(word);
      continue;
    }
    for (const flag of word.startsWith('--') ? [LONG_FLAGS.get(word.slice(2)) ?? word] : word.slice(1)) {
      if (flag === ':' || !allowed.includes(flag)) throw new Refusal(`invalid option '${flag}'`);
      flags.add(flag);
      if (!allowed.includes(`${flag}:`)) continue;
      if (left.length === 0) throw new Refusal(`option '${flag}' requires an argument`);
      values.set(flag, left.shift()!);
    }
  }
  if (operands.length < leastOperands) throw new Refusal('missing operand');
  return { operands, values, has: (...wanted) => wanted.some((flag) => flags.has(flag)) };
}
