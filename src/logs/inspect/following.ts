/** Keeps a followed log up to date, and the user's work on the rollouts that it was done on. */
import { LogReader, type Log, type ReadOptions } from '../read';
import type { LogFile } from '../read/containers/content';

export class Follower {
  readonly reader: LogReader;
  /** A look that failed may have read something, which is still to be shown. */
  private isBehind = false;

  constructor(options: ReadOptions) {
    this.reader = new LogReader(options);
  }

  /** The log, if it has changed. It throws for as long as nothing in the files can be read. */
  async look(files: LogFile[], others?: string[]): Promise<Log | undefined> {
    const wasBehind = this.isBehind;
    this.isBehind = true;
    const log = (await this.reader.read(files, others)) || wasBehind ? this.reader.log() : undefined;
    this.isBehind = false;
    return log;
  }
}
