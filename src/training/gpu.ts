/** What tfjs leaves unchecked about a GPU: whether there is one, and whether its work succeeded. */
import { DeviceLost } from '../core/errors';

export const NO_ADAPTER = 'No WebGPU adapter is available here.';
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

export const deviceLost = (): DeviceLost => new DeviceLost('The GPU device was lost.');

/** Work can fail long before `device.lost` says why, but a lost device refuses any readback. */
function isLost(device: GPUDevice): Promise<boolean> {
  const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  return buffer
    .mapAsync(GPUMapMode.READ)
    .then(
      () => false,
      () => true,
    )
    .finally(() => buffer.destroy());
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
