/** Loads a module that the user named on the command line: an estimator, an environment or a stall rule. */
import { spawn, spawnSync } from 'node:child_process';
import { basename, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { createContext, Script } from 'node:vm';
import { faultOf, OWN_TIME_LIMIT_MS, TOO_SLOW } from '../algorithms/advantages/methods/own';
import { InputError } from '../core/errors';
import { readText } from './files';

const LOADING_LIMIT_MS = 10_000;

/**
 * Nothing can interrupt an import, so a process of its own tries it first, and reports the files that it loaded.
 * A second thread ends that process at the limit, even if the command has been killed by then.
 */
const TRIAL = `
const [url, limit] = process.argv.slice(1);
const fs = require('node:fs');
const end = (report) => (fs.writeFileSync(3, report), process.kill(process.pid, 'SIGKILL'));
const watch = 'const fs = require("node:fs"); setTimeout(' + end + ', ' + limit + ', "null")';
new (require('node:worker_threads').Worker)(watch, { eval: true, execArgv: [] });
const session = new (require('node:inspector').Session)();
session.connect();
session.post('Debugger.enable');
const [before, urls] = [new Set(Object.keys(require.cache)), []];
session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
import(url).catch(() => {}).then(() => {
  const scripts = urls.filter((one) => one.startsWith('file:')).map((one) => require('node:url').fileURLToPath(one));
  // JSON files are no scripts, but they enter this cache.
  const files = [...scripts, ...Object.keys(require.cache).filter((one) => !before.has(one))];
  end(JSON.stringify(files.filter((one) => fs.existsSync(one))));
});`;

/** Each module that was tried, with itself and all that it imports. */
const tried = new Map<string, string[]>();

export const filesOf = (path: string): string[] => tried.get(resolve(path)) ?? [];

export const userFiles = (): string[] => [...tried.values()].flat();

/** Refuses a module that never finishes loading. `what` is its kind, such as "estimator". */
export async function tryUserModule(path: string, what: string, limitMs = LOADING_LIMIT_MS): Promise<void> {
  const args = [...process.execArgv, '--eval', TRIAL, pathToFileURL(path).href, `${limitMs}`];
  const { stdio } = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  const report = await text(stdio[3] as Readable);
  if (report === '') throw new InputError(`Your ${what} ${path} ended the process while it was loading.`);
  const files: string[] | null = JSON.parse(report);
  if (!files)
    throw new InputError(
      `Your ${what} ${path} took more than ${limitMs / 1000} seconds to load. Is there an endless loop at its top level?`,
    );
  // In a checkout, tsx loads a part of itself along with the module, and the built command does not.
  const own = files.filter((file) => !/node_modules[\\/]tsx[\\/]/.test(file));
  tried.set(resolve(path), [...new Set([resolve(path), ...own])].sort());
}

export interface UserModule {
  /** Its default export. */
  exported: unknown;
  /** Runs a call into the module. A throw, or 3 seconds without a return, becomes an error that names the line. */
  call<Result>(work: () => Result): Result;
}

/** For a module that has been tried, by this process or by the one that started it. */
export async function importUserModule(path: string, what: string): Promise<UserModule> {
  const code = await readText(path, `the ${what} ${path}`);
  const url = pathToFileURL(path).href;
  const { default: exported } = await import(/* @vite-ignore */ url).catch((error) => {
    // Node leaves the place of a module's syntax error out of the error, but not out of what its checker prints.
    const check = ['--check', '--input-type=module'];
    const { stderr } = spawnSync(process.execPath, check, { input: code, encoding: 'utf8' });
    throw stderr && error instanceof SyntaxError
      ? faultOf({ name: error.name, message: error.message, stack: stderr }, '[stdin]', what)
      : faultOf(error, basename(url), what);
  });
  // The context guards nothing. It is the one way to stop a call that does not return.
  const [context, script] = [createContext({}), new Script('work()')];
  return {
    exported,
    call(work) {
      context.work = work;
      try {
        return script.runInContext(context, { timeout: OWN_TIME_LIMIT_MS });
      } catch (error) {
        const timedOut =
          (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';

        throw faultOf(timedOut ? TOO_SLOW : error, basename(url), what);
      }
    },
  };
}

export async function loadUserModule(path: string, what: string): Promise<UserModule> {
  await tryUserModule(path, what);
  return importUserModule(path, what);
}
