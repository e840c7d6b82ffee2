// Installs the lab elsewhere, from a tarball and from a git URL, and checks that it trains, serves and can be imported.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'vite';
import { libraryExamples } from './doc-examples.js';

const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });

/** The docs' examples in Node, their types, and the first of them from a browser bundle. */
async function checkLibrary(folder) {
  const examples = libraryExamples().map((example, index) => ({ ...example, file: `example${index}.mjs` }));
  for (const { code, prints, file } of examples) {
    writeFileSync(join(folder, file), code);
    assert.equal(run(folder, process.execPath, file).trim(), prints);
  }
  const [{ code, prints, file }] = examples;
  const misuse =
    "// @ts-expect-error A reward is a number.\nawait advantages([{ rollouts: [{ turns: [{ reward: '1' }] }] }]);";
  writeFileSync(join(folder, 'typed.mts'), code + misuse);
  run(
    folder,
    process.execPath,
    resolve('node_modules/typescript/bin/tsc'),
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    'typed.mts',
  );

  // Node then runs the bundle as a worker would: with no `process`, and nothing to import but its own chunks.
  await build({
    root: folder,
    configFile: false,
    logLevel: 'error',
    build: {
      modulePreload: false,
      rolldownOptions: { input: join(folder, file), output: { entryFileNames: 'bundle.js' } },
    },
  });
  const asWorker =
    "globalThis.self = globalThis; globalThis.WorkerGlobalScope = class {}; globalThis.location = { search: '' }; delete globalThis.process; await import('./dist/bundle.js');";
  assert.equal(run(folder, process.execPath, '--input-type=module', '--eval', asWorker).trim(), prints);
}

async function check(name, sourceIn) {
  const folder = mkdtempSync(join(tmpdir(), 'credit-lab-'));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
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
  await checkLibrary(folder);
  rmSync(folder, { recursive: true });
  console.log(`Installed from ${name}: trains, serves and imports.`);
}

if (process.argv[2] !== 'git')
  await check('a tarball', (folder) =>
    join(folder, run('.', 'npm', 'pack', '--silent', '--pack-destination', folder).trim().split('\n').at(-1)),
  );
await check('a git URL', () => `git+${pathToFileURL('.')}`);
