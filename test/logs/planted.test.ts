import { beforeAll, expect, test } from 'vitest';
import { range } from '../../src/core/math';
import { startBackend } from '../../src/training/backend';
import { open } from './logFiles';
import { inspect } from './inspecting';
import { DOMAINS, names, plant } from './planted';

beforeAll(() => startBackend('wasm'));

const domains = Object.keys(DOMAINS);

test.each(domains.map((domain, at) => [domain, at + 1]))(
  '%s: the fall, its cause and the hack are found',
  async (domain, seed) => {
    const { rows, hack, outage, fall } = plant(domain, seed);
    const { changes, behaviours, finding } = await inspect(await open({ 'run.jsonl': rows }));
    const change = changes.find(({ measure, before, after }) => measure === 'reward' && after < before);
    expect(Math.abs(change.step - fall)).toBeLessThanOrEqual(3);
    expect(change.suspects.slice(0, 3).some(({ behaviour }) => names(behaviour, outage))).toBe(true);
    expect(behaviours.slice(0, 5).some(({ behaviour }) => names(behaviour, hack))).toBe(true);
    expect(finding('reinforced').title).toContain(
      behaviours.find(({ behaviour }) => names(behaviour, hack)).behaviour,
    );
    expect(finding('change').severity).not.toBe('note');
  },
);

test('of 10 healthy runs, none raises an alarm or shows a behaviour', async () => {
  const alarms = [];
  for (const seed of range(10)) {
    const { rows } = plant(domains[seed % domains.length], 10 + seed, {
      isHealthy: true,
      tellsOutcome: false,
    });
    const { changes, behaviours, findings } = await inspect(await open({ 'run.jsonl': rows }));
    if (changes.length + behaviours.length > 0 || findings.some(({ severity }) => severity !== 'note'))
      alarms.push(seed);
  }
  expect(alarms).toEqual([]);
});
