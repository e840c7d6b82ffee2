/** What released versions stored must open, whole, for ever. Never rewrite these fixtures: add a migration. */
import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors';
import { startBackend } from '../../src/training/backend';
import { configure } from '../../src/training/config/edit';
import { readLink } from '../../src/training/config/link';
import { train } from '../../src/training/loop';
import { readRunFile, writeRunFile } from '../../src/training/runFile';
import links from '../fixtures/v1/links.json';

const text = readFileSync('test/fixtures/v1/run.json', 'utf8');
const file = JSON.parse(text);

describe('version 1', () => {
  test.each(Object.entries(links))('the link %s means what it meant', (query, meaning) => {
    expect(readLink(query)).toMatchObject(meaning);
  });

  test('a run file opens with all that it held', () => {
    expect(JSON.parse(writeRunFile(readRunFile(text)))).toMatchObject({
      ...file,
      version: expect.any(Number),
    });
  });

  test('a run file resumes', async () => {
    await startBackend('wasm');
    const run = readRunFile(text);
    const { history, checkpoint } = await train({ ...run, config: configure(run.config, { updates: 3 }) });
    expect(history.map(({ update }) => update)).toEqual([1, 2, 3]);
    expect([checkpoint.policy.steps, checkpoint.critic.steps]).toEqual([3, 3]);
  });
});

describe.each(readdirSync('test/fixtures/v2'))('version 2: %s', (name) => {
  const stored = readFileSync(`test/fixtures/v2/${name}`, 'utf8');

  test('opens with all that it held', () => {
    expect(JSON.parse(writeRunFile(readRunFile(stored)))).toMatchObject({
      ...JSON.parse(stored),
      version: expect.any(Number),
    });
  });

  test('resumes', async () => {
    await startBackend('wasm');
    const run = readRunFile(stored);
    const { history } = await train({ ...run, config: configure(run.config, { updates: 2 }) });
    expect(history.map(({ update }) => update)).toEqual([1, 2]);
  });
});

describe('a run file that cannot be opened says why', () => {
  const { checkpoint, config } = file;
  test.each([
    [{ version: 99 }, /newer version/],
    [{ vocabulary: 2 }, /newer version/],
    [{ format: 'other' }, /not a run file/],
    [{ history: [{}] }, /damaged at history\.0\.update/],
    [
      { checkpoint: { ...checkpoint, base: { ...checkpoint.base, weights: [1] } } },
      /checkpoint\.base: has the wrong number of weights/,
    ],
    [{ config: { ...config, seed: -1 } }, /seed must be a whole number/],
    [{ config: { ...config, preset: 'mine' } }, /preset, "mine"/],
  ])('%#', (change, message) => {
    expect(() => readRunFile(JSON.stringify({ ...file, ...change }))).toThrow(message);
  });

  test('wherever it was cut short', () => {
    fc.assert(
      fc.property(
        fc.nat(text.length - 3),
        (length) => void expect(() => readRunFile(text.slice(0, length))).toThrow(InputError),
      ),
    );
  });
});
