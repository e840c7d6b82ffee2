import {
  closeSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { access, constants, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from '../core/errors';
import { decodeText } from '../core/text';
import type { Run } from '../training/run';
import { checkRunFileSize, readRunFile } from '../training/runFile';
import type { Registry } from '../training/registry';

/** The system's own words, without the code and the call that Node puts around them. */
function causeOf(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno!)?.[1] ?? messageOf(error);
}

/** `name` is what an error calls the file. */
export async function readText(path: string, name = path): Promise<string> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'ENOENT' ? 'there is no such file' : causeOf(error);
    throw new InputError(`Cannot open ${name}: ${cause}.`);
  });
  try {
    return decodeText(bytes);
  } catch (error) {
    throw new InputError(`Cannot open ${name}. ${messageOf(error)}`);
  }
}

export async function loadRun(path: string, registry?: Registry): Promise<Run> {
  try {
    checkRunFileSize((await stat(path)).size);
    return readRunFile(decodeText(await readFile(path)), registry);
  } catch (error) {
    throw new InputError(`Cannot open ${path}. ${messageOf(error)}`);
  }
}

/** What is at the path, if anything can be seen there. */
export function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** A pipe or a device, such as /dev/stdout, which can be written to but not replaced. */
export function isStream(path: string): boolean {
  return statusOf(path)?.isFile() === false;
}

/** The file behind any link, and the draft that takes its place. A rename is atomic only within a disk. */
function placesOf(path: string): { target: string; draft: string } {
  const target = statusOf(path) ? realpathSync(path) : path;
  return { target, draft: join(dirname(target), `.credit-lab-${process.pid}.tmp`) };
}

/** A write that fails or is interrupted leaves the old file whole. */
export function writeAtomically(path: string, content: string): void {
  if (isStream(path)) return writeFileSync(path, content);
  const old = statusOf(path);
  const { target, draft } = placesOf(path);
  try {
    writeFileSync(draft, content, { mode: old?.mode, flush: true });
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    const kept = old ? ' The file is as it was before this write.' : '';
    throw new InputError(`Cannot write ${path}: ${causeOf(error)}.${kept}`);
  }
}

/** Checked before a run starts, so that a mistyped path throws away neither the run nor one of its `inputs`. */
export async function checkWritable(path: string, inputs: (string | undefined)[] = []): Promise<void> {
  const refusal = (cause: string): InputError => new InputError(`Cannot write ${path}: ${cause}.`);
  const existing = statusOf(path);
  if (existing?.isDirectory() || /[/\\]$/.test(path)) throw refusal('it is a folder');
  if (isStream(path)) return;
  if (existing) {
    // Two paths can name one file, through a link or another spelling.
    const isSame = (other?: Stats): boolean => other?.dev === existing.dev && other.ino === existing.ino;
    if (inputs.some((input) => input !== undefined && isSame(statusOf(input))))
      throw refusal('this command reads that file. Choose another for --out');
    await access(path, constants.W_OK).catch(() => {
      throw refusal('it is read-only');
    });
  }
  try {
    statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    throw refusal(causeOf(error));
  }
  try {
    const { draft } = placesOf(path);
    closeSync(openSync(draft, 'w'));
    rmSync(draft);
  } catch {
    throw refusal('its folder is missing or read-only');
  }
}
