/** One command at a time writes a file. A lock counts only while its holder is seen to be alive. */
import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { attempt } from '../core/errors';

const BEAT_MS = 500;
const SILENCE_MS = 5000;

/** On a thread of its own, since training can keep the main one busy for minutes. */
const HEARTBEAT = `
const { workerData: path } = require('node:worker_threads');
const fs = require('node:fs');
const file = fs.openSync(path, 'r');
setInterval(() => fs.futimesSync(file, new Date(), new Date()), ${BEAT_MS});`;

export interface Lock {
  /** Whether another command took it over, as one may while this one is suspended. */
  isLost(): boolean;
  release(): void;
}

/** The file is opened each time, since NFS may answer a plain `stat` from its cache. */
function look(path: string): { holder: string; beat: number } | undefined {
  return attempt(() => {
    const file = openSync(path, 'r');
    const seen = { holder: readFileSync(file, 'utf8'), beat: fstatSync(file).mtimeMs };
    closeSync(file);
    return seen;
  });
}

function hasEnded(holder: string): boolean {
  const [pid, host] = holder.split(' ');
  try {
    return host === hostname() && !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** A process id may have been reused, or belong to another machine, so only a heartbeat proves life. */
async function livingHolder(path: string): Promise<string | undefined> {
  const first = look(path);
  for (let waited = 0; first && !hasEnded(first.holder) && waited < SILENCE_MS; waited += 100) {
    await sleep(100);
    const now = look(path);
    if (now?.beat !== first.beat) return now?.holder;
  }
  return undefined;
}

/** Makes the lock file at `path`, or throws an error that names its holder. */
export async function takeLock(path: string): Promise<Lock> {
  const me = `${process.pid} ${hostname()} ${randomUUID()}`;
  for (;;) {
    try {
      writeFileSync(path, me, { flag: 'wx' });
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const [pid, host] = (await livingHolder(path))?.split(' ') ?? [];
    if (pid !== undefined) throw new Error(`another command is writing it (process ${pid} on ${host})`);
    rmSync(path, { force: true });
  }
  const heart = new Worker(HEARTBEAT, { eval: true, workerData: path, execArgv: [] });
  // It fails only if the lock file is gone already.
  heart.on('error', () => {}).unref();
  const isLost = (): boolean => (look(path)?.holder ?? me) !== me;
  return {
    isLost,
    release() {
      void heart.terminate();
      if (!isLost()) rmSync(path, { force: true });
    },
  };
}
