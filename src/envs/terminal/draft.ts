/** The parts from which every type of terminal task is put together. */
import { range } from '../../core/math';
import type { Rng } from '../../core/rng';
import { FILE_MODE, type Content, type Entry } from './disk';
import type { Check } from './goals';
import { homeOf, HOMES, isWindows, join, nameOf, type Side, type Site, type System } from './paths';

const FILES =
  `agenda.md api.yaml budget.csv build.log chart.svg cleanup.sh contacts.vcf cover.jpg draft.txt fixtures.json
  glossary.txt handler.py invoice.pdf landing.html ledger.db LICENSE logo.png migrate.sql minutes.txt
  palette.css proxy.conf router.js samples.tsv start.sh todo.md`.split(/\s+/);
const FOLDERS =
  `billing cache clients designs drafts exports field inbox lab library manuals music notebooks outbox photos
  releases research shared site vendor`.split(/\s+/);
const USERS = ['admin', 'builder', 'deploy', 'keeper', 'ops', 'release', 'web'];
export const MODES = ['400', '444', '600', '640', '644', '700', '750', '755'];
const FORMATS = ['tar', 'tar.gz', 'zip'];

export type Verb =
  'upload' | 'download' | 'rename' | 'move' | 'copy' | 'delete' | 'chmod' | 'mkdir' | 'pack' | 'extract';

/** One sentence of a task. The player is told all of it. */
export interface Job {
  verb: Verb;
  /** The machine that `source` is on. */
  side: Side;
  source: string;
  /** A path, or the mode to set. Deleting and making folders need none. */
  target?: string;
}

export interface TerminalTask {
  site: Site;
  jobs: Job[];
  files: Record<Side, [string, Entry][]>;
  checks: Check[];
}

/** A file, or what one should become. */
export interface Item {
  side: Side;
  path: string;
  content: Content;
}

export interface Bundle {
  name: string;
  files: [string, string][];
  archiveName: string;
  archive: Content;
}

/** A task being drawn. No name is drawn twice, so its files never collide. */
export class Draft {
  readonly task: TerminalTask;
  private readonly fileNames: string[];
  private readonly folderNames: string[];

  constructor(readonly rng: Rng) {
    const site = {
      system: rng.pick(Object.keys(HOMES) as System[]),
      host: `192.168.${rng.integer(0, 254)}.${rng.integer(2, 254)}`,
      user: rng.pick(USERS),
    };
    this.task = { site, jobs: [], files: { local: [], remote: [] }, checks: [] };
    this.fileNames = rng.shuffled(FILES);
    this.folderNames = rng.shuffled(FOLDERS);
  }

  eitherSide(): Side {
    return this.rng.pick(['local', 'remote']);
  }

  isWindows(side: Side): boolean {
    return isWindows(this.task.site, side);
  }

  fileName(): string {
    return this.fileNames.pop()!;
  }

  /** Folders under the home folder that do not exist yet. */
  newFolders(side: Side, depth: number): string {
    return range(depth).reduce((path) => join(path, this.folderNames.pop()!), homeOf(this.task.site, side));
  }

  /** An existing folder with up to three irrelevant files. */
  folder(side: Side): string {
    const home = homeOf(this.task.site, side);
    const path = join(
      side === 'local' ? home : this.rng.pick([home, '/opt', '/var/www']),
      this.folderNames.pop()!,
    );
    this.task.files[side].push([path, { mode: '755' }]);
    for (let count = this.rng.integer(0, 3); count > 0; count--) this.file(side, join(path, this.fileName()));
    return path;
  }

  file(
    side: Side,
    path = join(this.folder(side), this.fileName()),
    { content = this.text(path), mode = FILE_MODE }: Partial<Entry> = {},
  ): Item {
    this.task.files[side].push([path, { mode, content }]);
    return { side, path, content };
  }

  /** A folder's worth of files and their archive, in a format that the machine can handle. */
  bundle(side: Side): Bundle {
    const name = this.folderNames.pop()!;
    const paths = range(this.rng.integer(2, 4)).map(() => `${name}/${this.fileName()}`);
    const files = paths.map((path): [string, string] => [path, this.text(path)]);
    const format = this.isWindows(side) ? 'zip' : this.rng.pick(FORMATS);
    const packed: Content = { format: format === 'zip' ? 'zip' : 'tar', files };
    const archive: Content = format === 'tar.gz' ? { format: 'gzip', inner: packed } : packed;
    return { name, files, archiveName: `${name}.${format}`, archive };
  }

  ask(verb: Verb, { side, path }: Omit<Item, 'content'>, target?: string): void {
    this.task.jobs.push({ verb, side, source: path, target });
  }

  private text(path: string): string {
    return `${nameOf(path)}, revision ${this.rng.integer(0, 2 ** 30).toString(36)}`;
  }
}
