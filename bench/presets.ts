/** Whole runs by the built command, as a user would start them: alone, or beside another build of the lab. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'vite';
import { figure, printTable, times } from './tables';

const PAPER_PRESETS = ['lm-cod-notes', 'lm-spader-search', 'lm-t3-traps'];
/** Beside another build, the language model trains for only so many updates. */
const SHORT = ['--updates', '12', '--set', 'evaluation.rollouts=500'];
const REPORT_CPU = `data:text/javascript,process.on('exit', () => console.error('cpu', process.cpuUsage().user / 1e6))`;

/** One run's CPU time varies by a tenth, so the least of these counts. */
const ROUNDS = 3;

interface Ran {
  printed: string;
  cpu: number;
}

async function lab(folder: string, ...args: string[]): Promise<Ran> {
  const command = ['--import', REPORT_CPU, join(folder, 'dist/cli/main.js'), ...args, '--json'];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, command);
  return { printed: stdout, cpu: Number(/cpu (\S+)\n$/.exec(stderr)![1]) };
}

/** Both builds run at once and on one thread each, so that they meet the same machine. */
async function benchAgainst(other: string): Promise<void> {
  const presets: { name: string }[] = JSON.parse((await lab(other, 'presets')).printed);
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
    const rounds: Ran[][] = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push(await Promise.all([lab(other, ...args), lab('.', ...args)]));
    const [theirs, ours] = [0, 1].map(
      (build) => rounds.map((both) => both[build]).sort((a, b) => a.cpu - b.cpu)[0],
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
    const { updates, decisions } = JSON.parse((await lab('.', 'train', name, '--backend', 'wasm')).printed);
    rows.push([
      `\`${name}\``,
      figure(updates),
      figure(decisions),
      figure((performance.now() - start) / 1000, ' s'),
    ]);
  }
  printTable("The papers' presets", ['Preset', 'Updates', 'Tokens', 'With start-up and evaluation'], rows);
}
