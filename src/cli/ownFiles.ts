/** Estimators in files. Only a file that the user named ever runs, whatever code a run file holds. */
import { resolve } from 'node:path';
import { NO_FUNCTION, OWN, ownEstimator, type OwnModule } from '../algorithms/advantages/methods/own';
import { InputError } from '../core/errors';
import { withUsual, type Changes } from '../training/config/edit';
import type { Config } from '../training/config/schema';
import type { Registry } from '../training/registry';
import { readText } from './files';
import { hashOfFiles } from './fingerprint';
import { filesOf, importUserModule, tryUserModule } from './userModules';

/** The files that were named, by their text. */
const named = new Map<string, string>();
/** By the same text, a hash of the file and of all that it imports, taken when it was loaded. */
const hashes = new Map<string, string>();

export const namedFiles = (): string[] => [...named.values()];

/** What a config's results depend on beside its settings and the lab. */
export const ownCodeOf = ({ credit }: Config): string | undefined => hashes.get(credit.code as string);

export async function nameFile(path: string): Promise<string> {
  const code = await readText(path, `the estimator ${path}`);
  if (!named.has(code)) named.set(code, resolve(path));
  return code;
}

async function loadNamed(code: string): Promise<OwnModule> {
  const path = named.get(code);
  if (!path)
    throw new InputError(
      'This uses an estimator of its own, and only a file that you name is run. Read the code at config.credit.code, save it as it is, and give that file as --estimator.',
    );
  const { exported, call } = await importUserModule(path, 'estimator');
  const estimator = exported as Partial<OwnModule> | undefined;
  if (typeof estimator?.advantages !== 'function') throw new InputError(NO_FUNCTION);
  return { needs: estimator.needs, advantages: (group) => call(() => estimator.advantages!(group)) };
}

export function withOwnFiles(registry: Registry): Registry {
  return { ...registry, estimators: { ...registry.estimators, [OWN]: ownEstimator(loadNamed) } };
}

/** An estimator that is given as a path becomes `own`, with the file's text as its code. It is loaded now, so that its faults come first. */
export async function withEstimator(changes: Changes, registry: Registry): Promise<Changes> {
  const given = changes['credit.estimator'];
  if (typeof given !== 'string' || !/[\\/]|\.[cm]?[jt]s$/.test(given)) return withUsual(changes, registry);
  const code = await nameFile(given);
  if (filesOf(given).length === 0) await tryUserModule(given, 'estimator');
  const hash = hashOfFiles(filesOf(given));
  // A config names an estimator by its text alone, so one of the two would run in place of the other.
  if ((hashes.get(code) ?? hash) !== hash)
    throw new InputError(
      `${given} has the same text as ${named.get(code)}, but imports other code. Give them different names in their text.`,
    );
  hashes.set(code, hash);
  await registry.estimators[OWN].prepare!({ code });
  return { ...changes, 'credit.estimator': OWN, 'credit.code': code };
}
