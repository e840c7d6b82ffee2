/** Finished work by what it depends on, kept in a file as it comes, so that a command that was stopped goes on from there. */
import * as z from 'zod';
import { readText } from './files';
import { hashOf, labFingerprint } from './fingerprint';
import { openOutput, type Output, type OutputRules } from './writer';

export class Ledger<Result> implements Disposable {
  private readonly lab: string | undefined;

  private constructor(
    private readonly format: string,
    private readonly out: Output | undefined,
    /** All that the file holds. An earlier summary stays until `finish` replaces it. */
    private content: { finished: Record<string, Result> },
  ) {
    this.lab = out && labFingerprint();
  }

  /** Without a path it keeps nothing. Keys need not name the lab's own code, which is part of each. */
  static async open<Result>(
    format: string,
    path: string | undefined,
    rules: OutputRules,
  ): Promise<Ledger<Result>> {
    const schema = z.looseObject({
      format: z.literal(format),
      version: z.literal(1),
      finished: z.record(z.string(), z.custom<Result>()),
    });
    let content = { finished: {} };
    const isOwn = async (old: string): Promise<boolean> => {
      content = schema.parse(JSON.parse(await readText(old)));
      return true;
    };
    const out = await openOutput(path, { ...rules, isOwn });
    return new Ledger(format, out, content);
  }

  get(key: unknown): Result | undefined {
    return this.content.finished[hashOf([this.lab, key])];
  }

  set(key: unknown, result: Result): void {
    this.content.finished[hashOf([this.lab, key])] = result;
    if (!this.out?.isStream) this.write();
  }

  finish(summary: object): void {
    this.content = { ...summary, finished: this.content.finished };
    this.write();
  }

  [Symbol.dispose](): void {
    this.out?.[Symbol.dispose]();
  }

  private write(): void {
    this.out?.write(JSON.stringify({ format: this.format, version: 1, ...this.content }));
  }
}
