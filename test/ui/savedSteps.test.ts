import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { storedRun } from '../../src/training/runFile';
import { restoredStep } from '../../src/ui/components/comparison/savedSteps';
import { asStoredNow } from '../stored';

const frozen = (path) => JSON.parse(readFileSync(`test/fixtures/${path}.json`, 'utf8'));
const plain = (run) =>
  JSON.parse(
    JSON.stringify(storedRun(run), (_, value) => (value instanceof Float32Array ? [...value] : value)),
  );

test('a step that holds its samples, as earlier releases saved it, opens whole', () => {
  const run = frozen('48e53bc/run');
  const { results } = restoredStep({ labels: ['One'], base: run.config, results: [[run]] }, []);
  expect(plain(results[0][0])).toMatchObject(asStoredNow(run));
});

test('a step whose samples have rows of their own opens whole', () => {
  const rows = frozen('v4/lesson');
  const [step, sampleRows] = [rows.find((row) => row.labels), rows.filter((row) => row.sample)];
  const [saved] = step.results[0];
  const samples = saved.samples.map((key) => sampleRows.find((row) => row.key === key).sample);
  expect(samples).toHaveLength(2);
  expect(plain(restoredStep(step, sampleRows).results[0][0])).toMatchObject({ ...saved, samples });
});
