/** Runs a module's exports in a real browser, from a production build of it. */
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parse } from 'node:path';
import type { Page } from '@playwright/test';
import sirv from 'sirv';
import { build } from 'vite';
import type { Calls } from '../src/core/calls';

/** Serves a folder on a free loopback port until the process ends. */
export async function serveFolder(folder: string, headers: Record<string, string> = {}): Promise<string> {
  const server = createServer(
    sirv(folder, { setHeaders: (response) => response.setHeaders(new Headers(headers)) }),
  )
    .listen(0, '127.0.0.1')
    .unref();
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** Builds and serves the module. The result loads it into a page, where arguments and results cross as copies. */
export async function buildForPage<Module>(entry: string): Promise<(page: Page) => Promise<Calls<Module>>> {
  const outDir = `.cache/pages/${parse(entry).name}`;
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    worker: { format: 'es' },
    build: {
      outDir,
      reportCompressedSize: false,
      rolldownOptions: {
        input: entry,
        preserveEntrySignatures: 'allow-extension',
        output: { entryFileNames: 'module.js' },
      },
    },
  });
  writeFileSync(
    `${outDir}/index.html`,
    '<!doctype html><link rel="icon" href="data:,"><title>Credit Lab</title>',
  );
  const address = await serveFolder(outDir);
  return async (page) => {
    await page.goto(address);
    const call = (name: string, args: unknown[]): Promise<unknown> =>
      page.evaluate(`import('./module.js').then((module) => module.${name}(...${JSON.stringify(args)}))`);
    return new Proxy({} as Calls<Module>, {
      get: (_, name: string) => (name === 'then' ? undefined : (...args: unknown[]) => call(name, args)),
    });
  };
}
