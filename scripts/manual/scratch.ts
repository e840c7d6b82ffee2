/** A copy of the checkout in which commands can do no harm, with stand-ins for the servers that they call. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Rng } from '../../src/core/rng';
import { startServer, type Script } from '../../test/llm/scriptedServer';
import { FAKE_PYTHON, MODEL, standInServer } from '../../test/pretrained/standInServer';
import { writeInputs } from './inputs';

export interface Scratch {
  cwd: string;
  env: NodeJS.ProcessEnv;
  close(): Promise<void>;
}

function copyCheckout(folder: string): void {
  execFileSync('git', ['clone', '--quiet', '--no-checkout', '.', folder]);
  const files = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], { encoding: 'utf8' }).split(
    '\0',
  );
  for (const file of [...files, 'dist'])
    if (existsSync(file) && file !== 'node_modules')
      cpSync(file, join(folder, file), { recursive: true, preserveTimestamps: true });
  // A link for each package, so that nothing that npm does to the folder reaches the real one.
  mkdirSync(join(folder, 'node_modules'));
  for (const name of readdirSync('node_modules'))
    if (!name.startsWith('.') || name === '.bin' || name === '.package-lock.json')
      symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name));
}

/** It makes moves of several games at random, and counts a token for each character. */
function randomPlayer(): Script {
  const rng = new Rng(1);
  function move(): string {
    const digits = rng.shuffled([1, 2, 3, 4, 5]).slice(0, 3).join('');
    const direction = `<answer>Direction ${rng.integer(1, 4)}</answer>`;
    return rng.pick([
      `<interact>${digits}</interact>`,
      `<answer>${digits}</answer>`,
      direction,
      `${rng.integer(1, 20)}`,
    ]);
  }
  return ({ messages }) => {
    const content = messages.at(-1)!.content.includes('<note>') ? '<note>Mind the holes.</note>' : move();
    // The scripted server's own count never grows, which the lab would take for a context overflow.
    const usage = { prompt_tokens: JSON.stringify(messages).length, completion_tokens: content.length };
    const choices = [{ message: { role: 'assistant', content }, finish_reason: 'stop' }];
    return { status: 200, body: { choices, usage } };
  };
}

export async function openScratch({ withPython }: { withPython: boolean }): Promise<Scratch> {
  const root = mkdtempSync(join(tmpdir(), 'credit-lab-manual-'));
  const [cwd, bin, venv] = ['checkout', 'bin', 'venv'].map((name) => join(root, name));
  copyCheckout(cwd);
  writeInputs(cwd);
  mkdirSync(bin);
  symlinkSync(join(cwd, 'dist/cli/main.js'), join(bin, 'credit-lab'));
  if (withPython) execFileSync(process.env.PYTHON ?? 'python3', ['-m', 'venv', venv]);
  const prefix = join(root, 'npm');
  mkdirSync(join(prefix, 'lib'), { recursive: true });

  const [chat, tinker] = await Promise.all([startServer(randomPlayer()), standInServer({})]);
  const env = {
    ...process.env,
    PATH: [bin, join(venv, 'bin'), process.env.PATH].join(delimiter),
    npm_config_prefix: prefix,
    REPOSITORY: pathToFileURL('.').href,
    CREDIT_LAB_HOME: join(root, 'home'),
    CREDIT_LAB_PYTHON: FAKE_PYTHON,
    CREDIT_LAB_API_KEY: 'stand-in-key',
    CREDIT_LAB_JUDGE_API_KEY: 'stand-in-key',
    CHAT_URL: chat.url,
    TINKER_URL: tinker.baseUrl,
    TINKER_MODEL: MODEL,
  };
  async function close(): Promise<void> {
    tinker.close();
    await chat.close();
    rmSync(root, { recursive: true, maxRetries: 5 });
  }
  return { cwd, env, close };
}
