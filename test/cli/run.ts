import { execFile } from 'node:child_process';

/** Runs the command line from source. */
export function creditLab(...args) {
  return new Promise((resolve) =>
    execFile(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', ...args], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}
