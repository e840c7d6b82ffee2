/** Finished work by what it depends on, kept in a file as it comes, so that a command that was stopped goes on from there. */
import { createHash } from 'node:crypto';
import * as z from 'zod';
import { InputError } from '../core/errors';
import { checkWritable, isStream, readText, statusOf, writeAtomically } from './files';

const hashOf = (key: unknown): string =>
  createHash('sha256').update(JSON.stringify(key)).digest('hex').slice(0, 24);

export class Ledger<Result> {
  private constructor(
    private readonly format: string,
    private readonly path: string | undefined,
    /** All that the file holds. An earlier summary stays until `finish` replaces it. */
    private content: { finished: Record<string, Result> },
  ) {}

  /** Without a path it keeps nothing. It never writes over a file of another kind. */
  static async open<Result>(format: string, path?: string): Promise<Ledger<Result>> {
    if (path === undefined) return new Ledger(format, path, { finished: {} });
    await checkWritable(path);
    const text = statusOf(path) && !isStream(path) ? await readText(path) : '';
    if (text.trim() === '') return new Ledger(format, path, { finished: {} });
    try {
      const schema = z.looseObject({
        format: z.literal(format),
        version: z.literal(1),
        finished: z.record(z.string(), z.custom<Result>()),
      });
      return new Ledger(format, path, schema.parse(JSON.parse(text)));
    } catch {
      throw new InputError(
        `${path} exists, and is not a whole file of this command's results. Choose another file, or delete it.`,
      );
    }
  }

  get(key: unknown): Result | undefined {
    return this.content.finished[hashOf(key)];
  }

  set(key: unknown, result: Result): void {
    this.content.finished[hashOf(key)] = result;
    this.write();
  }

  finish(summary: object): void {
    this.content = { ...summary, finished: this.content.finished };
    this.write();
  }

  private write(): void {
    if (this.path)
      writeAtomically(this.path, JSON.stringify({ format: this.format, version: 1, ...this.content }));
  }
}
