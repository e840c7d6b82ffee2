import { readFileSync } from 'node:fs';
import semver from 'semver';
import { expect, test } from 'vitest';

test('every locked package runs on the oldest Node that we promise', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const oldest = semver.minVersion(JSON.parse(readFileSync('package.json', 'utf8')).engines.node);
  const tooNew = Object.entries(packages)
    .filter(([, { engines }]) => !semver.satisfies(oldest, engines?.node ?? '*'))
    .map(([path, { engines }]) => `${path} needs Node ${engines.node}`);
  expect(tooNew).toEqual([]);
});
