import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DeviceLost } from '../../src/core/errors';
import { startBackend } from '../../src/training/backend';
import { checked, whySlower } from '../../src/training/gpu';

/** As much of a device as a readback needs, with error scopes that nest as WebGPU's do. */
function fakeDevice(readback) {
  const scopes = [];
  return {
    createBuffer: () => ({ mapAsync: readback, destroy() {} }),
    createCommandEncoder: () => ({ copyBufferToBuffer() {}, finish() {} }),
    queue: { submit() {} },
    destroy: vi.fn(),
    pushErrorScope: (filter) => scopes.push({ filter }),
    popErrorScope: async () => scopes.pop().error ?? null,
    raise: (filter, message) =>
      void (scopes.findLast((scope) => scope.filter === filter).error ??= { message }),
  };
}
const adapterOf = (device) => ({ info: { isFallbackAdapter: false }, requestDevice: async () => device });

beforeEach(() => {
  vi.stubGlobal('GPUBufferUsage', {});
  vi.stubGlobal('GPUMapMode', {});
});
afterEach(() => vi.unstubAllGlobals());

test('auto takes wasm where each readback waits for a timer, and says why', async () => {
  const device = fakeDevice(() => sleep(105));
  const requestAdapter = vi.fn(async () => adapterOf(device));
  vi.stubGlobal('navigator', { gpu: { requestAdapter }, userAgent: '' });
  expect(await startBackend('auto')).toEqual({
    name: 'wasm',
    reason: expect.stringMatching(/takes \d{3,} ms to read/),
  });
  expect(requestAdapter).toHaveBeenCalledWith({ powerPreference: 'high-performance' });
  expect(device.destroy).toHaveBeenCalled();
});

test('a GPU that is slow only to wake is not passed over', async () => {
  const readback = vi.fn(async () => {}).mockImplementationOnce(() => sleep(105));
  expect(await whySlower(adapterOf(fakeDevice(readback)))).toBeUndefined();
});

test.each(['validation', 'out-of-memory', 'internal'])(
  'work that meets a %s error is discarded',
  async (filter) => {
    const device = fakeDevice(async () => {});
    const work = checked(device, async () => (device.raise(filter, 'No room\n at line 3'), 'stale numbers'));
    await expect(work).rejects.toThrow(
      new DeviceLost('The GPU reported an error (“No room”), so its results were discarded.'),
    );
    expect(await checked(device, async () => 'fresh numbers')).toBe('fresh numbers');
  },
);

test("a failure is the work's own unless the device is lost", async () => {
  const fail = () => Promise.reject(new RangeError('The loss is NaN.'));
  await expect(
    checked(
      fakeDevice(async () => {}),
      fail,
    ),
  ).rejects.toThrow(RangeError);
  await expect(checked(fakeDevice(fail), fail)).rejects.toThrow(DeviceLost);
});
