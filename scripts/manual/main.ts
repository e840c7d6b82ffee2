/** Runs the manual's commands, page by page and in their order: `npm run test:manual -- [PAGE...]`. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Argument, program } from 'commander';
import { messageOf } from '../../src/core/errors';
import { commandsOf } from './markdown';
import { PAGES } from './pages';
import { wayOf, type Way } from './plan';
import { openScratch, type Scratch } from './scratch';

interface Flags {
  long?: boolean;
  only: string;
  verbose?: boolean;
}

const TUNNEL_MS = 5000;
const running = new Set<number>();

function stopAll(): void {
  for (const pid of running) process.kill(-pid);
  running.clear();
}

function whySkipped({ isLong, needs, script, adapt }: Way, { long }: Flags): string | undefined {
  if (script && !adapt) return `it is run by ${script}`;
  if (needs && !process.env[needs]) return `set ${needs}`;
  if (isLong && !long) return 'add --long';
}

/** Gives what the command printed. A server stays up for the page's later commands. */
async function run(
  command: string,
  { adapt, serves, status: expected = 0 }: Way,
  { cwd, env }: Scratch,
): Promise<string> {
  // It leads its own process group, so that what npm starts can be stopped with it.
  const child = spawn('bash', ['-c', adapt?.(command) ?? command], {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  running.add(child.pid!);
  let printed = '';
  const address = new Promise<string>((resolve) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => {
        const found = /((?:http|ws):\/\/127\.0\.0\.1:\d+\S*)\s/.exec((printed += text));
        if (found) resolve(found[1]);
      });
  });
  const ended = once(child, 'close').then(([status]) => {
    running.delete(child.pid!);
    if (status !== expected || serves) throw new Error(`It ended with status ${status}.\n${printed}`);
  });
  if (serves) await Promise.race([ended, serves === 'tunnel' ? sleep(TUNNEL_MS) : address]);
  else await ended;
  if (serves === 'page' && !(await (await fetch(await address)).text()).includes('<title>Credit Lab'))
    throw new Error(`${await address} does not serve the lab.`);
  return printed;
}

/** It stops at the first failure, since later commands may need that one's output. */
async function runPage(page: string, flags: Flags): Promise<void> {
  const commands = commandsOf(readFileSync(page, 'utf8')).filter((command) => {
    if (!new RegExp(flags.only).test(command)) return false;
    const way = wayOf(command);
    if (!way) throw new Error(`scripts/manual/plan.ts has no way to run: ${command}`);
    const reason = whySkipped(way, flags);
    if (reason) console.log(`skipped  ${page}: ${command} (${reason})`);
    return !reason;
  });
  if (commands.length === 0) return;
  const scratch = await openScratch({ withPython: commands.some((command) => command.startsWith('pip ')) });
  try {
    for (const command of commands) {
      const start = Date.now();
      const printed = await run(command, wayOf(command)!, scratch).catch((error) => {
        throw new Error(`${command}\n${messageOf(error)}`);
      });
      console.log(`ok       ${page}: ${command} (${Math.round((Date.now() - start) / 1000)} s)`);
      if (flags.verbose) console.log(printed);
    }
  } finally {
    stopAll();
    await scratch.close();
  }
}

process.on('exit', stopAll);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

await program
  .name('npm run test:manual --')
  .addArgument(new Argument('[pages...]', 'by default, all').choices(PAGES))
  .option('--long', 'also run benchmarks, experiments and the other suites, which takes hours')
  .option('--only <pattern>', 'run only the commands that match this regular expression', '')
  .option('--verbose', 'show what the commands print')
  .action(async (pages: string[], flags: Flags) => {
    for (const page of pages.length > 0 ? pages : PAGES)
      await runPage(page, flags).catch((error) => {
        console.error(`FAILED   ${page}: ${messageOf(error)}`);
        process.exitCode = 1;
      });
  })
  .parseAsync();
