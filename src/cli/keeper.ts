/** Keeps a run on disk while it goes on, so that no way of ending the command loses it. */
import { existsSync, rmSync } from 'node:fs';
import { messageOf } from '../core/errors';
import { isScored, rolloutsOf, spendingOf } from '../training/players/llmRun';
import type { Run } from '../training/run';
import { writeRunFile } from '../training/runFile';
import { isStream, statusOf, writeAtomically } from './files';
import { printAside } from './output';

const SAVE_EVERY = 5000;

/** Ctrl+C, `kill`, and a closed terminal. */
const ENDINGS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Handles them in place of Node, which would exit at once. Returns the way to undo that. */
export function onEnding(handle: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of ENDINGS) process.on(signal, handle);
  return () => ENDINGS.forEach((signal) => process.off(signal, handle));
}

/** Writes a run, and returns the path that holds it, if any does. */
export type Write = (run: Run) => string | undefined;

export const writeTo =
  (path: string): Write =>
  (run) => {
    writeAtomically(path, writeRunFile(run));
    return path;
  };

function unusedPathBeside(path: string): string {
  for (let count = 1; ; count++) {
    const beside = path.replace(/(\.json)?$/, `.unscored${count > 1 ? `-${count}` : ''}.json`);
    if (!existsSync(beside)) return beside;
  }
}

/** A model's run replaces a file only once it has a scored rollout. Until then, replies that were paid for go beside it. */
export function writeOnceScored(path: string): Write {
  if (!statusOf(path)?.size) return writeTo(path);
  let beside: string | undefined;
  return (run) => {
    if (!rolloutsOf(run).some(isScored))
      return spendingOf(run).outputTokens > 0 ? writeTo((beside ??= unusedPathBeside(path)))(run) : undefined;
    writeTo(path)(run);
    if (beside) rmSync(beside, { force: true });
    beside = undefined;
    return path;
  };
}

export class Keeper {
  /** The latest write that went well. */
  saved?: { run: Run; path: string };
  private unsaved?: Run;
  private pause?: NodeJS.Timeout;
  private hasWarned = false;

  constructor(
    private readonly path: string,
    private readonly write = writeTo(path),
  ) {}

  /** Saves it now, or within a few seconds if another was just saved. */
  keep(run: Run): void {
    this.unsaved = run;
    if (!this.pause) this.flush();
  }

  /** Saves what is waiting. A failure is only a warning, as the disk may have room again by the end. */
  flush(): void {
    clearTimeout(this.pause);
    this.pause = undefined;
    if (!this.unsaved || isStream(this.path)) return;
    try {
      this.save(this.unsaved);
    } catch (error) {
      if (!this.hasWarned) printAside(`warning: ${messageOf(error)}`);
      this.hasWarned = true;
    }
    this.pause = setTimeout(() => this.flush(), SAVE_EVERY).unref();
  }

  /** Saves it now, or throws. */
  save(run: Run): void {
    const path = this.write(run);
    this.unsaved = undefined;
    if (path) this.saved = { run, path };
  }
}
