import { expect, test } from 'vitest';
import { startBackend } from '../../../src/training/backend';
import { holdings, MEASURES, residues } from './agreement';
import { disagreements } from './gaps';

test.each(Object.keys(MEASURES))('%s agree on cpu and wasm', async (measure) => {
  await startBackend('cpu');
  const expected = await MEASURES[measure]();
  await startBackend('wasm');
  expect(disagreements(measure, await MEASURES[measure](), expected)).toEqual([]);
});

test.each(['cpu', 'wasm'])('equal returns get exactly zero advantage on %s', async (backend) => {
  await startBackend(backend);
  expect(Object.entries(await residues()).filter(([, largest]) => largest !== 0)).toEqual([]);
});

test('the tensor count is flat over 200 updates', async () => {
  await startBackend('wasm');
  const held = await holdings(200);
  expect(held).toEqual(Array(200).fill(held[0]));
});
