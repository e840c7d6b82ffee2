import { renameSync, writeFileSync } from 'node:fs';
import { access, constants, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../core/errors';
import type { Run } from '../training/run';
import { checkRunFileSize, readRunFile } from '../training/runFile';
import type { Registry } from '../training/registry';

export async function loadRun(path: string, registry?: Registry): Promise<Run> {
  try {
    checkRunFileSize((await stat(path)).size);
    return readRunFile(new TextDecoder().decode(await readFile(path)), registry);
  } catch (error) {
    throw new InputError(`Cannot open ${path}. ${messageOf(error)}`);
  }
}

/** A run that is stopped while it writes leaves the old file whole. */
export function writeAtomically(path: string, content: string): void {
  writeFileSync(`${path}.${process.pid}`, content);
  renameSync(`${path}.${process.pid}`, path);
}

/** Checked before a run starts, so that a mistyped path does not throw the run away. */
export async function checkWritable(path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw new InputError(`Cannot write ${path}: it is a folder.`);
  await access(existing ? path : dirname(path), constants.W_OK).catch(() => {
    throw new InputError(`Cannot write ${path}: its folder is missing or read-only.`);
  });
}
