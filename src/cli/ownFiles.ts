/** Estimators in files. Only a file that the user named ever runs, whatever code a run file holds. */
import { spawnSync } from 'node:child_process';
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createContext, Script } from 'node:vm';
import {
  faultOf,
  NO_FUNCTION,
  OWN,
  OWN_TIME_LIMIT_MS,
  ownEstimator,
  TOO_SLOW,
  type OwnRunner,
} from '../algorithms/advantages/methods/own';
import { InputError } from '../core/errors';
import { withUsual, type Changes } from '../training/config/edit';
import type { Registry } from '../training/registry';
import { readText } from './files';

/** The files that were named, by their text. */
const named = new Map<string, string>();

export const namedFiles = (): string[] => [...named.values()];

export async function nameFile(path: string): Promise<string> {
  const code = await readText(path, `the estimator ${path}`);
  named.set(code, resolve(path));
  return code;
}

/** Node leaves the place of a module's syntax error out of the error, but not out of what its checker prints. */
function loadingFault(code: string, error: unknown, url: string): InputError {
  const { stderr } = spawnSync(process.execPath, ['--check', '--input-type=module'], {
    input: code,
    encoding: 'utf8',
  });
  return stderr && error instanceof SyntaxError
    ? faultOf({ name: error.name, message: error.message, stack: stderr }, '[stdin]')
    : faultOf(error, basename(url));
}

async function loadNamed(code: string): Promise<OwnRunner> {
  const path = named.get(code);
  if (!path)
    throw new InputError(
      'This uses an estimator of its own, and only a file that you name is run. Read the code at config.credit.code, save it as it is, and give that file as --estimator.',
    );
  const url = pathToFileURL(path).href;
  const { default: estimator } = await import(/* @vite-ignore */ url).catch((error) => {
    throw loadingFault(code, error, url);
  });
  if (typeof estimator?.advantages !== 'function') throw new InputError(NO_FUNCTION);
  const context = createContext({});
  const call = new Script('call()');
  return (group) => {
    context.call = () => estimator.advantages(group);
    try {
      // The context guards nothing. It is the one way to stop a call that does not return.
      return call.runInContext(context, { timeout: OWN_TIME_LIMIT_MS });
    } catch (error) {
      const timedOut = (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
      throw faultOf(timedOut ? TOO_SLOW : error, basename(url));
    }
  };
}

export function withOwnFiles(registry: Registry): Registry {
  return { ...registry, estimators: { ...registry.estimators, [OWN]: ownEstimator(loadNamed) } };
}

/** An estimator that is given as a path becomes `own`, with the file's text as its code. It is loaded now, so that its faults come first. */
export async function withEstimator(changes: Changes, registry: Registry): Promise<Changes> {
  const given = changes['credit.estimator'];
  if (typeof given !== 'string' || !/[\\/]|\.[cm]?[jt]s$/.test(given)) return withUsual(changes, registry);
  const code = await nameFile(given);
  await registry.estimators[OWN].prepare!({ code });
  return { ...changes, 'credit.estimator': OWN, 'credit.code': code };
}
