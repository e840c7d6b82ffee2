import { execFile } from 'node:child_process';
import { vi } from 'vitest';

/** Runs the command line from source. */
export function creditLab(...args) {
  return new Promise((resolve) =>
    execFile(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', ...args], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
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
