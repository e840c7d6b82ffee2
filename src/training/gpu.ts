/** What tfjs leaves unchecked about a GPU: whether it is worth using, and whether its work succeeded. */
import { DeviceLost } from '../core/errors';

/** An update reads results back many times, so beyond this wait wasm is done sooner. In milliseconds. */
const SLOW_READBACK = 30;
const READBACK_TRIES = 3;
const ERROR_FILTERS = ['validation', 'out-of-memory', 'internal'] as const;
const LONGEST_QUOTE = 160;

/** Asks as tfjs does. A laptop with two GPUs gives another adapter to a plain request. */
export async function requestAdapter(): Promise<GPUAdapter | undefined> {
  return (
    (await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: 'high-performance' })) ?? undefined
  );
}

/** Some browsers withhold both parts. */
export function adapterName({ vendor, architecture }: GPUAdapterInfo): string {
  return [vendor, architecture].filter(Boolean).join(' ') || 'unnamed';
}

/** Milliseconds from submitting a trivial copy until its result can be read. It rejects on a lost device. */
async function timeReadback(device: GPUDevice): Promise<number> {
  const source = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_SRC });
  const target = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  try {
    const startedAt = performance.now();
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(source, 0, target, 0, 4);
    device.queue.submit([encoder.finish()]);
    await target.mapAsync(GPUMapMode.READ);
    return performance.now() - startedAt;
  } finally {
    source.destroy();
    target.destroy();
  }
}

/** Why wasm is the faster, if it is. Firefox's slow readbacks are measured, so that a version without them gets WebGPU. */
export async function whySlower(adapter: GPUAdapter): Promise<string | undefined> {
  if (adapter.info.isFallbackAdapter)
    return 'The only WebGPU adapter is a software one, which is slower than wasm.';
  const device = await adapter.requestDevice();
  try {
    let fastest = Infinity;
    for (let tries = 0; tries < READBACK_TRIES; tries++) {
      const time = await timeReadback(device);
      // A browser that polls on a timer can answer the first one early, by luck.
      if (tries > 0) fastest = Math.min(fastest, time);
      if (fastest < SLOW_READBACK) return undefined;
    }
    return `This browser takes ${Math.round(fastest)} ms to read a result back from the GPU, so wasm is faster.`;
  } finally {
    device.destroy();
  }
}

export const deviceLost = (): DeviceLost => new DeviceLost('The GPU device was lost.');

/** Work can fail long before `device.lost` says why, but a lost device refuses any readback. */
function isLost(device: GPUDevice): Promise<boolean> {
  return timeReadback(device).then(
    () => false,
    () => true,
  );
}

/** WebGPU skips an invalid command without throwing, and its buffers keep their old numbers. Such work is discarded. */
export async function checked<Result>(device: GPUDevice, work: () => Promise<Result>): Promise<Result> {
  for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
  const [outcome] = await Promise.allSettled([(async () => work())()]);
  const errors = await Promise.all(ERROR_FILTERS.map(() => device.popErrorScope().catch(() => null)));
  // The validation scope is popped last, as its errors often follow from one of the others.
  const error = errors.find(Boolean);
  if (error) {
    const quote = error.message.trim().split('\n')[0].slice(0, LONGEST_QUOTE);
    throw new DeviceLost(`The GPU reported an error (“${quote}”), so its results were discarded.`);
  }
  if (outcome.status === 'fulfilled') return outcome.value;
  throw (await isLost(device)) ? deviceLost() : outcome.reason;
}
