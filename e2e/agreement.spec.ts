/** WebGPU against wasm, which the unit tests hold to plain autodiff. */
import { expect, test } from '@playwright/test';
import { buildForPage } from '../bench/inPage';
import { disagreements, gap } from '../test/training/learner/gaps';

let page;
let lab;
let errors;

// One page for all, so that each shader compiles once.
test.describe.configure({ mode: 'default' });
test.beforeAll(async ({ browser }) => {
  page = await browser.newPage();
  page.on('console', (message) => message.type() === 'error' && errors?.push(message.text()));
  lab = await (await buildForPage('test/training/learner/page.ts'))(page);
});
test.beforeEach(async () => {
  errors = [];
  expect(await lab.use('webgpu')).toBe('webgpu');
});
test.afterEach(() => expect(errors).toEqual([]));
test.afterAll(() => page.close());

for (const measure of ['advantages', 'losses and gradients', 'ten updates']) {
  test(`${measure} agree on WebGPU and wasm`, async () => {
    const actual = await lab.measure(measure);
    expect(await lab.use('wasm')).toBe('wasm');
    expect(disagreements(measure, actual, await lab.measure(measure))).toEqual([]);
  });
}

for (const size of [0, 1, 2]) {
  test(`transformer ${size + 1} on WebGPU has autodiff's logits, cached and uncached, and gradients`, async () => {
    const actual = await lab.transformerByKernels(size);
    const turns = await lab.turnsByDecoderOf(size);
    expect(await lab.use('cpu')).toBe('cpu');
    const { logProbs, ...drawn } = await lab.turnsByDecoderOf(size);
    expect(turns).toMatchObject(drawn);
    expect(gap(turns.logProbs, logProbs)).toBeLessThan(2e-4);
    const expected = await lab.transformerByAutodiff(size);
    for (const name in expected) expect(gap(actual[name], expected[name]), name).toBeLessThan(2e-4);
  });
}

const SMALL_BATCH = { 'batch.groups': 1, 'batch.rollouts': 4 };

test('the language model plays and learns on WebGPU as on wasm', async () => {
  const changes = { ...SMALL_BATCH, 'sequence.tasks': 2, 'credit.estimator': 'gae', 'optimiser.steps': 2 };
  const actual = await lab.languageUpdates(changes);
  expect(await lab.use('wasm')).toBe('wasm');
  (await lab.languageUpdates(changes)).forEach(({ played, figures }, update) => {
    expect(actual[update].played).toEqual(played);
    for (const name in figures)
      expect(gap(actual[update].figures[name], figures[name]), name).toBeLessThan(5e-3);
  });
});

test('a turn takes one readback and three dispatches, and the weights are not uploaded again', async () => {
  const { turns, sampling, update } = await lab.countUpdate(SMALL_BATCH);
  expect(sampling.readbacks).toBe(turns);
  expect(sampling.dispatches).toBeLessThanOrEqual(3 * turns);
  expect(update.dispatches).toBeLessThanOrEqual(400);
  expect(update.uploadsOfWeights).toBe(0);
});

test('on WebGPU the estimators and losses give what verl and verl-agent give', async () => {
  const gaps = Object.entries({ ...(await lab.estimatorGaps()), ...(await lab.lossGaps()) });
  expect(gaps).toHaveLength(14);
  expect(gaps.filter(([, largest]) => !(largest < 2e-5))).toEqual([]);
});

test('equal returns get exactly zero advantage on WebGPU', async () => {
  expect(Object.entries(await lab.residues()).filter(([, largest]) => largest !== 0)).toEqual([]);
});

test('tensors, shaders and GPU memory stop growing, though no two batches have the same size', async () => {
  const held = await lab.holdings(30);
  // The first updates fill the store of resident weights.
  expect(new Set(held.slice(2).map(({ tensors, buffers }) => `${tensors} ${buffers}`)).size).toBe(1);
  // A padded length not met before adds to both, ever more rarely.
  const late = held.slice(15);
  expect(new Set(late.map(({ gpuBytes, shaders }) => `${gpuBytes} ${shaders}`)).size).toBeLessThan(5);
});
