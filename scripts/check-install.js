// Installs the lab elsewhere, from a tarball and from a git URL, and checks that it trains and serves.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });

async function check(name, sourceIn) {
  const folder = mkdtempSync(join(tmpdir(), 'credit-lab-'));
  writeFileSync(join(folder, 'package.json'), '{}');
  run(
    folder,
    'npm',
    'install',
    '--no-audit',
    '--no-fund',
    '--prefer-offline',
    '--loglevel=error',
    sourceIn(folder),
  );
  const bin = join(folder, 'node_modules', '.bin', 'credit-lab');
  assert.equal(JSON.parse(run(folder, bin, 'train', 'cod-lake', '--updates', '2', '--json')).updates, 2);

  const server = spawn(bin, ['--port', '0'], { cwd: folder, stdio: ['ignore', 'pipe', 2] });
  try {
    const [address] = /http\S+/.exec(await once(server.stdout, 'data'));
    const page = await (await globalThis.fetch(address)).text();
    const script = await globalThis.fetch(new URL(/src="(.+?\.js)"/.exec(page)[1], address));
    assert.equal(script.status, 200);
  } finally {
    server.kill();
  }
  rmSync(folder, { recursive: true });
  console.log(`Installed from ${name}: trains and serves.`);
}

if (process.argv[2] !== 'git')
  await check('a tarball', (folder) =>
    join(folder, run('.', 'npm', 'pack', '--silent', '--pack-destination', folder).trim().split('\n').at(-1)),
  );
await check('a git URL', () => `git+${pathToFileURL('.')}`);
