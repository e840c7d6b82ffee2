/** `inspect` of large logs by the built command: alone, or beside another build of the lab. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { bestFirst } from '../../src/core/lists';
import { range } from '../../src/core/math';
import { figure, megabytes, printTable, times } from '../tables';
import { writeLog, type Kind } from './generate';

/** In megabytes. Older builds are slowest at the lab's own log, which is smaller for their sake. */
const LOGS: [Kind, title: string, size: number][] = [
  ['chat', 'Chat messages, a file a step', 1000],
  ['tools', "Chat messages with tools' output", 1000],
  ['verl', 'verl, a file a step', 1000],
  ['own', "The lab's rollout log, in one file", 500],
];

/** A machine's speed drifts, so the least of these times counts. */
const ROUNDS = 3;

/** Each thread loads this. The peak is the whole process's. */
const TELLS_MEMORY = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
if (isMainThread) process.on('exit', () => console.log(process.resourceUsage().maxRSS));`;

export interface Inspected {
  seconds: number;
  peakBytes: number;
  /** The first line, which counts the rollouts. */
  counted: string;
}

export function inspectWith(checkout: string, ...args: string[]): Inspected {
  const command = ['--import', TELLS_MEMORY, join(checkout, 'dist/cli/main.js'), 'inspect', '--summary'];
  const start = performance.now();
  const printed = execFileSync(process.execPath, [...command, ...args], { encoding: 'utf8' });
  const seconds = (performance.now() - start) / 1000;
  const lines = printed.trim().split('\n');
  return { seconds, peakBytes: 1024 * Number(lines.at(-1)), counted: lines[0] };
}

/** The builds take turns, as each may use every core. */
export async function benchLogs(other?: string): Promise<void> {
  await build({ configFile: 'vite.cli.config.ts', logLevel: 'error' });
  const rows = LOGS.map(([kind, title, size]) => {
    const scratch = mkdtempSync(join(tmpdir(), 'credit-lab-'));
    try {
      const folder = join(scratch, kind);
      const rollouts = writeLog(folder, size, kind);
      const rounds = range(ROUNDS).map(() =>
        [other, '.'].map((checkout) => (checkout ? inspectWith(checkout, folder) : undefined)),
      );
      console.error(
        kind,
        rounds.map((round) => round.map((run) => run?.seconds.toFixed(1)).join(' and ')),
      );
      const [theirs, ours] = [0, 1].map((side) =>
        bestFirst(
          rounds.flatMap((round) => round[side] ?? []),
          ({ seconds }) => -seconds,
        ).at(0),
      );
      for (const run of [theirs, ours])
        if (run && !run.counted.replaceAll(',', '').includes(`${rollouts} rollouts`))
          throw new Error(`The log has ${rollouts} rollouts, but a build says: ${run.counted}`);
      const row = [
        `${title}: ${figure(size, ' MB')}`,
        ...[figure(ours!.seconds, ' s'), megabytes(ours!.peakBytes)],
        ...[
          figure(theirs?.seconds, ' s'),
          megabytes(theirs?.peakBytes),
          times(theirs?.seconds, ours!.seconds),
        ],
      ];
      console.error(row.join('  '));
      return row;
    } finally {
      rmSync(scratch, { recursive: true });
    }
  });
  printTable(
    'Inspect on the command line',
    ['Log', 'Time', 'Peak memory', 'Other build', 'Its memory', 'Speed'],
    rows,
  );
}
