/** Finds a Python for the Tinker bridge and for SkyRL. Nothing else in the lab needs one. */
import { spawnSync } from 'node:child_process';
import { InputError } from '../../core/errors';

export const TINKER_SDK = 'tinker==0.27.2';
export const TRANSFORMERS = 'transformers==5.16.1';

const GET_UV =
  'Install uv (`pip install uv`, or see docs.astral.sh/uv), which fetches Python and the packages';

const succeeds = (program: string, ...args: string[]): boolean =>
  spawnSync(program, args, { stdio: 'ignore' }).status === 0;

/** uv installs what that Python lacks into a cache of its own, and leaves the Python as it is. */
export function uvRun(packages: string[]): string[] {
  if (!succeeds('uv', '--version'))
    throw new InputError(`A local SkyRL server needs Python, and must be started by uv. ${GET_UV}.`);
  const python = process.env.CREDIT_LAB_PYTHON || '>=3.12,<3.14';
  return ['uv', 'run', '--no-project', '--python', python, ...packages.flatMap((name) => ['--with', name])];
}

/** The command of a Python that has the Tinker SDK. */
export function pythonWithSdk(): string[] {
  const named = process.env.CREDIT_LAB_PYTHON;
  const python = named || 'python3';
  const hasSdk = 'import importlib.util as u; assert u.find_spec("tinker") and u.find_spec("jinja2")';
  if (succeeds(python, '-I', '-c', hasSdk)) return [python];
  if (named && !succeeds(named, '--version'))
    throw new InputError(`CREDIT_LAB_PYTHON is ${named}, which cannot be run.`);
  if (succeeds('uv', '--version')) return [...uvRun([TINKER_SDK, TRANSFORMERS, 'jinja2']), 'python'];
  throw new InputError(
    `Training a pretrained model needs Python and the Tinker SDK. ${GET_UV}. ` +
      `Or run \`pip install ${TINKER_SDK} jinja2\` in Python 3.11 or later, and set CREDIT_LAB_PYTHON to that Python.`,
  );
}
