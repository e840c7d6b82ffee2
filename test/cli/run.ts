import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** `buildCommand.ts` builds it before the tests. */
export const COMMAND = 'dist/cli/main.js';

/** Runs the command line in a process of its own. */
export function creditLab(...args) {
  return new Promise((resolve) =>
    execFile(process.execPath, [COMMAND, ...args], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

/** The same, for a test that sends it a signal. It ends with the test. */
export function startCreditLab(...args) {
  let child;
  const ended = new Promise((resolve) => {
    child = execFile(process.execPath, [COMMAND, ...args], (error, stdout, stderr) =>
      resolve({ signal: error?.signal, stdout, stderr }),
    );
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, ended };
}

/** An empty folder that lasts for one test. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'credit-lab-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** What a command prints, when it is run in this process. */
export async function printedBy(command, args) {
  const printed = [];
  const spies = [
    vi.spyOn(console, 'log').mockImplementation((text = '') => printed.push(`${text}\n`)),
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => printed.push(text)),
  ];
  await command.parseAsync(args, { from: 'user' }).finally(() => spies.forEach((spy) => spy.mockRestore()));
  return printed.join('');
}
