import { appendFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { logHandler } from '../../src/cli/commands/view';
import { Guard } from '../../src/cli/guard';
import { LogReader } from '../../src/logs/read';
import { filesOf } from '../../src/workers/logSources';
import { lines, rewardsOf } from '../logs/logFiles';

const root = mkdtempSync(join(tmpdir(), 'credit-lab-'));
const [folder, outside] = [join(root, 'run'), join(root, 'outside.jsonl')];
const step = (number, ...rewards) =>
  lines(rewards.map((reward) => ({ step: number, group: 'g', prompt: 'q', completion: 'a', reward })));
const guard = new Guard();
let server;
let followed;

beforeAll(async () => {
  mkdirSync(folder);
  writeFileSync(outside, step(9, 9));
  writeFileSync(join(folder, 'log.jsonl'), step(1, 1, 0));
  writeFileSync(join(folder, 'notes.txt'), 'no log');
  symlinkSync(outside, join(folder, 'link.jsonl'));
  const handler = await logHandler([folder], guard);
  server = createServer((request, response) => handler(request, response, () => response.end()));
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  followed = `http://127.0.0.1:${server.address().port}/following/logs?token=${guard.token}`;
});

afterAll(() => {
  server.close();
  rmSync(root, { recursive: true });
});

const statusOf = (query, headers = {}) =>
  new Promise((resolve) =>
    get(
      `${followed.split('?')[0]}?${new URLSearchParams({ token: guard.token, ...query })}`,
      { headers },
      (response) => resolve(response.resume().statusCode),
    ),
  );

test('a followed log grows, a half-written line waits, and a rewritten file is read anew', async () => {
  const reader = new LogReader({ follows: true });
  const look = async () => {
    const { files, others } = await filesOf({ followed });
    return (await reader.read(files, others)) && reader.log();
  };
  const first = await look();
  expect(rewardsOf(first)).toEqual([[1, 0]]);
  expect(first.warnings.join()).toMatch(/2 files were passed over.*notes.txt.*link.jsonl/);
  expect(await look()).toBe(false);

  const next = step(2, 3, 4);
  appendFileSync(join(folder, 'log.jsonl'), next.slice(0, -20));
  const waiting = await look();
  expect([rewardsOf(waiting), waiting.warnings]).toEqual([[[1, 0], [3]], first.warnings]);
  appendFileSync(join(folder, 'log.jsonl'), next.slice(-20));
  const grown = await look();
  expect([rewardsOf(grown), grown.keys[0]]).toEqual([
    [
      [1, 0],
      [3, 4],
    ],
    first.keys[0],
  ]);

  writeFileSync(join(folder, 'log.jsonl'), step(1, 5, 6, 7, 8, 9));
  expect(rewardsOf(await look())).toEqual([[5, 6, 7, 8, 9]]);
});

test('no log and no name is served without the token', async () => {
  const own = { path: join(folder, 'log.jsonl'), start: 0, end: 9 };
  for (const token of ['', guard.token.slice(1), new Guard().token])
    expect([await statusOf({ token }), await statusOf({ token, ...own })]).toEqual([403, 403]);
  const bare = await fetch(followed.split('?')[0]);
  expect([bare.status, await bare.text()]).toEqual([403, expect.stringContaining('with its token')]);
});

test('only logs under the path are served, and only to their own page', async () => {
  const range = { start: 0, end: 9 };
  const own = { path: join(folder, 'log.jsonl'), ...range };
  expect([await statusOf({}), await statusOf(own), await statusOf(own, { host: 'localhost:9000' })]).toEqual([
    200, 200, 200,
  ]);
  for (const path of [
    outside,
    `${folder}/../outside.jsonl`,
    join(folder, 'link.jsonl'),
    join(folder, 'notes.txt'),
  ])
    expect(await statusOf({ path, ...range })).toBe(404);
  for (const headers of [
    { host: 'example.test' },
    { origin: 'http://example.test' },
    { 'sec-fetch-site': 'same-site' },
  ])
    expect(await statusOf(own, headers)).toBe(403);
  expect(await statusOf({ ...own, start: -1 })).toBe(400);
});
