import { statSync, type Stats } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { attempt, inPlace, InputError, messageOf } from '../core/errors';
import { decodeText } from '../core/text';
import type { Run } from '../training/run';
import { checkRunFileSize, readRunFile } from '../training/runFile';
import type { Registry } from '../training/registry';

/** The system's own words, without the code and the call that Node puts around them. */
export function causeOf(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno!)?.[1] ?? messageOf(error);
}

/** `name` is what an error calls the file. */
export async function readText(path: string, name = path): Promise<string> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'ENOENT' ? 'there is no such file' : causeOf(error);
    throw new InputError(`Cannot open ${name}: ${cause}.`);
  });
  return inPlace(`Cannot open ${name}. `, () => decodeText(bytes));
}

export async function loadRun(path: string, registry?: Registry): Promise<Run> {
  try {
    checkRunFileSize((await stat(path)).size);
    return await readRunFile(decodeText(await readFile(path)), registry);
  } catch (error) {
    throw new InputError(`Cannot open ${path}. ${messageOf(error)}`);
  }
}

/** What is at the path, if anything can be seen there. */
export function statusOf(path: string): Stats | undefined {
  return attempt(() => statSync(path));
}
