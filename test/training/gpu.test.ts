import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DeviceLost } from '../../src/core/errors';
import { checked } from '../../src/training/gpu';

/** As much of a device as a readback needs, with error scopes that nest as WebGPU's do. */
function fakeDevice(readback) {
  const scopes = [];
  return {
    createBuffer: () => ({ mapAsync: readback, destroy() {} }),
    pushErrorScope: (filter) => scopes.push({ filter }),
    popErrorScope: async () => scopes.pop().error ?? null,
    raise: (filter, message) =>
      void (scopes.findLast((scope) => scope.filter === filter).error ??= { message }),
  };
}

beforeEach(() => {
  vi.stubGlobal('GPUBufferUsage', {});
  vi.stubGlobal('GPUMapMode', {});
});
afterEach(() => vi.unstubAllGlobals());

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
