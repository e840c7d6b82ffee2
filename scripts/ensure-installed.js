// Lets `npm start` and `npm test` work in a fresh clone, and after the lock file has changed.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // npm's report goes to standard error, so that a command's JSON stays alone on standard output.
  execSync('npm ci --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund', {
    stdio: ['ignore', 2, 2],
  });
}
