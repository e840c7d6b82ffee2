/** The one way in which a command writes a file. Open it before the work starts, so that a refusal costs nothing. */
import * as fs from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { Option } from 'commander';
import { InputError } from '../core/errors';
import { causeOf, statusOf } from './files';
import { takeLock } from './lock';
import { userFiles } from './userModules';

export interface OutputFlags {
  out?: string;
  force?: boolean;
  json?: boolean;
}

export const forceOption = (): Option =>
  new Option('--force', 'replace an output file that exists, though never one that this command reads');

export interface OutputRules {
  /** The files that the command reads. The user's modules, and what they import, are added here. */
  inputs?: (string | undefined)[];
  /** A file that the command reads in order to go on with it. The output may replace that one. */
  resumes?: string;
  /** Whether a file that is there already is the command's own, such as an earlier report. */
  isOwn?: (path: string) => Promise<boolean>;
  force?: boolean;
}

/** Hold it with `using`, which frees its lock. A write that fails or is interrupted leaves the old file whole. */
export interface Output extends Disposable {
  path: string;
  /** A pipe or a device, such as /dev/stdout, which can be written to but not replaced. */
  isStream: boolean;
  write(content: string | Uint8Array): void;
  /** For a file too large to hold in memory: `produce` writes to the path that it is given. */
  writeWith(produce: (path: string) => Promise<void>): Promise<void>;
}

/** Two paths can name one file, through a link or another spelling. */
function isSameFile(path: string, other: string | undefined): boolean {
  const [a, b] = [path, other].map((one) => (one === undefined ? undefined : statusOf(one)));
  return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}

/** The path behind any links. The file itself need not exist. */
function targetOf(path: string): string {
  const real = join(fs.realpathSync.native(dirname(path)), basename(path));
  const isLink = fs.lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(dirname(real), fs.readlinkSync(real))) : real;
}

/** The permission bits that a file at `target`, in the group `gid`, may have without being more open than `input`. */
function allowedBy(input: string, target: string, gid: number): number {
  const file = statusOf(input);
  // A pipe does not say who may read what came through it.
  if (!file?.isFile()) return file ? 0o700 : 0o777;
  // To a file of another group, the members of ours are just others.
  const bitsOf = ({ mode, gid: own }: fs.Stats): number =>
    own === gid ? mode : (mode & 0o707) | ((mode & 0o007) << 3);
  let allowed = bitsOf(file) | 0o700;
  // A closed folder hides a file too, unless the output lies in that folder as well.
  let folder = dirname(fs.realpathSync.native(input));
  for (; relative(folder, target).startsWith(`..${sep}`); folder = dirname(folder)) {
    const bits = bitsOf(fs.statSync(folder));
    allowed &= 0o700 | (bits & 0o010 ? 0o070 : 0) | (bits & 0o001 ? 0o007 : 0);
  }
  return allowed;
}

function streamAt(path: string): Output {
  return {
    path,
    isStream: true,
    write: (content) => fs.writeFileSync(path, content),
    writeWith: (produce) => produce(path),
    [Symbol.dispose]() {},
  };
}

async function checkReplaceable(path: string, { resumes, isOwn, force }: OutputRules): Promise<void> {
  const old = statusOf(path);
  if (!old) return;
  await fs.promises.access(path, fs.constants.W_OK).catch(() => {
    throw new Error('it is read-only');
  });
  // An empty file, such as `mktemp` makes, holds nothing to lose.
  if (old.size > 0 && !force && !isSameFile(path, resumes) && !(await isOwn?.(path).catch(() => false)))
    throw new Error('it exists already. Choose another file, or add --force to replace it');
}

async function open(path: string, rules: OutputRules): Promise<Output> {
  const inputs = [...(rules.inputs ?? []), ...userFiles()].filter((input) => input !== undefined);
  if (path === '') throw new Error('its name is empty');
  if (/[/\\]$/.test(path) || statusOf(path)?.isDirectory()) throw new Error('it is a folder');
  if (inputs.some((input) => isSameFile(path, input)))
    throw new Error('this command reads that file. Choose another');
  if (fs.statSync(path, { throwIfNoEntry: false })?.isFile() === false) return streamAt(path);

  const target = targetOf(path);
  // A rename is atomic only within a disk.
  const [lockPath, draft] = ['lock', 'draft'].map((kind) =>
    join(dirname(target), `.${basename(target)}.credit-lab-${kind}`),
  );
  const lock = await takeLock(lockPath);
  await checkReplaceable(path, rules).catch((error) => {
    lock.release();
    throw error;
  });
  // The lock file shows what mode and group a new file gets in this folder.
  const fresh = fs.statSync(lockPath);
  const mode = [...inputs, rules.resumes ?? path, path].reduce(
    (bits, input) => bits & allowedBy(input, target, fresh.gid),
    (statusOf(path) ?? fresh).mode & 0o777,
  );

  const discard = (): void => fs.rmSync(draft, { force: true });
  const start = (content: string | Uint8Array): void => {
    if (lock.isLost()) throw new Error('another command has taken it over');
    discard();
    fs.writeFileSync(draft, content, { mode, flag: 'wx', flush: true });
  };
  const failure = (error: unknown): unknown => {
    if (!lock.isLost()) discard();
    const kept = statusOf(path) ? ' The file is as it was before this write.' : '';
    return error instanceof InputError
      ? error
      : new InputError(`Cannot write ${path}: ${causeOf(error)}.${kept}`);
  };
  // A long write may be interrupted, and its draft may be large.
  const stop = (): never => (discard(), lock.release(), process.exit(130));

  return {
    path,
    isStream: false,
    write(content) {
      try {
        start(content);
        fs.renameSync(draft, target);
      } catch (error) {
        throw failure(error);
      }
    },
    async writeWith(produce) {
      process.once('SIGINT', stop);
      try {
        start('');
        await produce(draft);
        fs.renameSync(draft, target);
      } catch (error) {
        throw failure(error);
      } finally {
        process.off('SIGINT', stop);
      }
    },
    [Symbol.dispose]: lock.release,
  };
}

/** Locks the path for this command, or refuses it. Without a path there is no output. */
export async function openOutput(path: string | undefined, rules: OutputRules): Promise<Output | undefined> {
  if (path === undefined) return undefined;
  return open(path, rules).catch((error: NodeJS.ErrnoException) => {
    const isFolders = ['ENOENT', 'EACCES', 'EROFS'].includes(error.code!);
    throw new InputError(
      `Cannot write ${path}: ${isFolders ? 'its folder is missing or read-only' : causeOf(error)}.`,
    );
  });
}
