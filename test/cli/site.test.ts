import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderListener } from '../../src/cli/site';

async function serving(first?) {
  const folder = mkdtempSync(join(tmpdir(), 'credit-lab-'));
  writeFileSync(join(folder, 'index.html'), '0123456789');
  const server = createServer(folderListener(folder, first)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return async (path, headers = {}) => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`, { headers });
    return [response.status, await response.text()];
  };
}

test.each([
  ['bytes=2-5', 206, '2345'],
  ['bytes=7-', 206, '789'],
  ['bytes=20-', 416, ''],
  ['bytes=5-2', 200, '0123456789'],
  ['bytes=-3', 200, '0123456789'],
  ['bytes=0-1,4-5', 200, '0123456789'],
  ['bytes=0-99999999999999999999', 200, '0123456789'],
  ['lines=many', 200, '0123456789'],
])('Range: %s is answered with %i', async (range, status, body) => {
  const get = await serving();
  expect(await get('/', { range })).toEqual([status, body]);
});

test('a handler comes before the files, and its failure ends only its request', async () => {
  const warned = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => warned.mockRestore());
  const get = await serving(async ({ url }, response, next) => {
    if (url === '/broken') throw new Error('The disk is gone.');
    return url === '/own' ? response.end('mine') : next();
  });
  expect(await get('/broken')).toEqual([500, '']);
  expect(await get('/own')).toEqual([200, 'mine']);
  expect(await get('/')).toEqual([200, '0123456789']);
  expect(warned).toHaveBeenCalledWith('warning: /broken could not be served. The disk is gone.');
});
