/** The language model's long commands on all cores, from start to exit, by turns with another build if there is one. */
import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'vite';
import { minimum } from '../src/core/math';
import { figure, megabytes, printTable, times } from './tables';

/** A machine's speed drifts, so the least of these times counts. */
const ROUNDS = 3;
const COMMANDS = ['train lm-cod-lake', 'truth lm-cod-lake'];
const RUN_FILE = '.cache/bench/run.json';

async function seconds(folder: string, command: string): Promise<number> {
  const start = performance.now();
  await promisify(execFile)(process.execPath, [join(folder, 'dist/cli/main.js'), ...command.split(' ')]);
  return (performance.now() - start) / 1000;
}

async function runFileBytes(folder: string): Promise<number> {
  mkdirSync('.cache/bench', { recursive: true });
  rmSync(RUN_FILE, { force: true });
  await seconds(folder, `train lm-cod-lake --updates 25 --set evaluation.rollouts=500 --out ${RUN_FILE}`);
  return statSync(RUN_FILE).size;
}

export async function benchCommands(other?: string): Promise<void> {
  await build({ configFile: 'vite.cli.config.ts', logLevel: 'error' });
  const both = async (
    measure: (folder: string) => Promise<number>,
  ): Promise<[number, number | undefined]> => [
    await measure('.'),
    other === undefined ? undefined : await measure(other),
  ];
  const rows: string[][] = [];
  for (const command of COMMANDS) {
    const rounds: [number, number | undefined][] = [];
    while (rounds.length < ROUNDS) rounds.push(await both((folder) => seconds(folder, command)));
    console.error(command, rounds);
    const ours = minimum(rounds.map(([own]) => own));
    const theirs = other === undefined ? undefined : minimum(rounds.map(([, others]) => others!));
    rows.push([`\`${command}\``, figure(ours, ' s'), figure(theirs, ' s'), times(theirs, ours)]);
  }
  const [ours, theirs] = await both(runFileBytes);
  rows.push(['Its run file after 25 updates', megabytes(ours), megabytes(theirs), times(theirs, ours)]);
  printTable('Whole commands', ['Measure', 'This build', 'The other', 'Gain'], rows);
}
