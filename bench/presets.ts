/** Whole runs by the built command, as a user would start them: alone, or beside another build of the lab. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'vite';
import { mean } from '../src/core/math';
import { figure, printTable, times } from './tables';

const PAPER_PRESETS = ['lm-cod-notes', 'lm-spader-search', 'lm-t3-traps'];
/** Beside another build, the language model trains for only so many updates. */
const SHORT = ['--updates', '12', '--set', 'evaluation.rollouts=500'];
const REPORT_CPU = `data:text/javascript,process.on('exit', () => console.error('cpu', process.cpuUsage().user / 1e6))`;

/** A virtual machine's cores differ in speed by a tenth from moment to moment, so each pair of runs shares one. */
const CORES = [0, 1];

interface Ran {
  printed: string;
  cpu: number;
}

/** Only Linux can hold it to a core. */
async function lab(folder: string, args: string[], core?: number): Promise<Ran> {
  const pinned = core !== undefined && process.platform === 'linux' ? ['taskset', '-c', `${core}`] : [];
  const [program, ...start] = [...pinned, process.execPath];
  const command = ['--import', REPORT_CPU, join(folder, 'dist/cli/main.js'), ...args, '--json'];
  const { stdout, stderr } = await promisify(execFile)(program, [...start, ...command]);
  return { printed: stdout, cpu: Number(/cpu (\S+)\n$/.exec(stderr)![1]) };
}

/** Both builds run at once and on one thread each, so that they meet the same machine. */
async function benchAgainst(other: string): Promise<void> {
  const presets: { name: string }[] = JSON.parse((await lab(other, ['presets'])).printed);
  const rows: string[][] = [];
  for (const { name } of presets) {
    const args = [
      'train',
      name,
      '--workers',
      '1',
      '--backend',
      'wasm',
      ...(name.startsWith('lm-') ? SHORT : []),
    ];
    const [theirs, ours] = await Promise.all(
      [other, '.'].map(async (folder): Promise<Ran> => {
        const runs = await Promise.all(CORES.map((core) => lab(folder, args, core)));
        return { printed: runs[0].printed, cpu: mean(runs.map(({ cpu }) => cpu)) };
      }),
    );
    const [before, now] = [theirs, ours].map(({ printed }) => JSON.parse(printed).after.reward);
    rows.push([
      `\`${name}\``,
      figure(ours.cpu, ' s'),
      times(theirs.cpu, ours.cpu),
      before === now ? 'the same' : `${before} and ${now}`,
    ]);
    console.error(rows.at(-1)!.join('  '));
  }
  printTable('Beside another build', ['Preset', 'CPU time', 'Speed', 'Final reward'], rows);
}

export async function benchPresets(other?: string): Promise<void> {
  await build({ configFile: 'vite.cli.config.ts', logLevel: 'error' });
  if (other) return benchAgainst(other);
  const rows: string[][] = [];
  for (const name of PAPER_PRESETS) {
    const start = performance.now();
    const { updates, decisions } = JSON.parse((await lab('.', ['train', name, '--backend', 'wasm'])).printed);
    rows.push([
      `\`${name}\``,
      figure(updates),
      figure(decisions),
      figure((performance.now() - start) / 1000, ' s'),
    ]);
  }
  printTable("The papers' presets", ['Preset', 'Updates', 'Tokens', 'With start-up and evaluation'], rows);
}
