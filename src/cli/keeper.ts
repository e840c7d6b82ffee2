/** Keeps a run, or other work, on disk while it goes on, so that no way of ending the command loses it. */
import { messageOf } from '../core/errors';
import type { GatewayOptions } from '../policies/llm/gateway';
import { printAside } from './output';
import type { Output } from './writer';

const SAVE_EVERY = 5000;

/** Ctrl+C, `kill`, and a closed terminal. */
const ENDINGS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Handles them in place of Node, which would exit at once. Returns the way to undo that. */
export function onEnding(handle: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of ENDINGS) process.on(signal, handle);
  return () => ENDINGS.forEach((signal) => process.off(signal, handle));
}

export class Keeper<Work> {
  /** The latest write that went well. */
  saved?: Work;
  private unsaved?: Work;
  private pause?: NodeJS.Timeout;
  private hasWarned = false;

  constructor(
    private readonly out: Output,
    private readonly textOf: (work: Work) => string,
  ) {}

  /** Saves it now, or within a few seconds if another was just saved. */
  keep(work: Work): void {
    this.unsaved = work;
    if (!this.pause) this.flush();
  }

  /** Saves what is waiting. A failure is only a warning, as the disk may have room again by the end. */
  flush(): void {
    clearTimeout(this.pause);
    this.pause = undefined;
    if (!this.unsaved || this.out.isStream) return;
    try {
      this.save(this.unsaved);
    } catch (error) {
      if (!this.hasWarned) printAside(`warning: ${messageOf(error)}`);
      this.hasWarned = true;
    }
    this.pause = setTimeout(() => this.flush(), SAVE_EVERY).unref();
  }

  /** Saves it now, or throws. */
  save(work: Work): void {
    this.out.write(this.textOf(work));
    [this.saved, this.unsaved] = [work, undefined];
  }
}

/** Work that a remote model is paid for. An ending stops it, and what it has kept is saved however it ends. */
export function paidWork<Result>(
  keeper: Pick<Keeper<never>, 'flush'> | undefined,
  work: (signal: AbortSignal, reports: Pick<GatewayOptions, 'onRetry' | 'onWarning'>) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  const release = onEnding(() => (keeper?.flush(), stop.abort()));
  return work(stop.signal, {
    onRetry: (fault, seconds) => printAside(`retrying in ${seconds.toFixed(1)} s: ${fault}`),
    onWarning: (warning) => printAside(`warning: ${warning}`),
  }).finally(() => (keeper?.flush(), release()));
}
