/** Which backend "Automatic" takes: the one that was faster when work of this kind was timed on this device. */
import * as z from 'zod';
import { messageOf } from '../../core/errors';
import type { Setup } from '../../rollouts/spec';
import type { Backend } from '../../training/backendNames';
import type { Config } from '../../training/config/schema';
import { adapterName, NO_ADAPTER, requestAdapter } from '../../training/gpu';
import { timeBackend } from '../../workers/timeBackend';
import type { TrainerOptions } from '../../workers/trainer';
import { changeKept, keptStore } from '../components/storage';
import { usePreferences } from './preferences';

const timing = z.object({ first: z.number(), later: z.number() });
const measurement = z.object({
  adapter: z.string(),
  wasm: timing,
  /** Or why it could not be timed. */
  webgpu: z.union([timing, z.string()]),
});
export type Measurement = z.infer<typeof measurement>;

interface Measurements {
  /** Another version of the browser may be faster, so it starts afresh. */
  browser: string;
  byWork: Record<string, Measurement>;
  /** Why WebGPU is not worth timing, once the page has looked for an adapter. */
  objection?: string;
}

export const useMeasurements = keptStore<Measurements>(
  'localStorage',
  'backend',
  { browser: navigator.userAgent, byWork: {} },
  {
    partialize: ({ browser, byWork }) => ({ browser, byWork }),
    merge: (stored, fresh) => ({
      ...fresh,
      ...z
        .object({ browser: z.literal(fresh.browser), byWork: z.record(z.string(), measurement) })
        .safeParse(stored).data,
    }),
  },
);

/** A smaller lead is within the noise, and wasm gives the same run on every device. */
const CLEAR_LEAD = 1.2;

/** Work with the same model and workers, and a batch within a factor of four, shares one measurement. */
export function workOf({ policy, batch, sequence }: Config, workers: number): string {
  const size = Math.round(Math.log2(batch.groups * batch.rollouts * sequence.tasks) / 2);
  const model = policy.kind === 'language' ? policy.base : Math.round(Math.log2(policy.hidden) / 2);
  return [policy.kind, model, size, workers].join(' ');
}

export function fasterIn({ wasm, webgpu }: Measurement): Backend {
  if (typeof webgpu === 'string') return { name: 'wasm', reason: webgpu };
  const lead = Math.max(wasm.later / webgpu.later, webgpu.later / wasm.later);
  if (lead < CLEAR_LEAD)
    return { name: 'wasm', reason: 'When such work was timed here, the two backends were about as fast.' };
  const [name, title] =
    wasm.later < webgpu.later ? (['wasm', 'wasm'] as const) : (['webgpu', 'WebGPU'] as const);
  return { name, reason: `When such work was timed here, ${title} was ${lead.toFixed(1)} times as fast.` };
}

export function automaticBackend(config: Config): Backend {
  const { byWork, objection } = useMeasurements.getState();
  const measured = byWork[workOf(config, usePreferences.getState().workers)];
  if (measured) return fasterIn(measured);
  return { name: 'wasm', reason: objection ?? 'WebGPU will be timed on such work when the Lab stands idle.' };
}

/** What the visitor chose, or else the automatic choice. */
export function chosenBackend(config: Config): Pick<TrainerOptions, 'backend' | 'mayFallBack'> {
  const { backend } = usePreferences.getState();
  return backend === 'auto' ? { backend: automaticBackend(config).name, mayFallBack: true } : { backend };
}

/** Times both backends in turn, and remembers it. It throws if the work cannot be done at all. */
export async function measureDevice(setup: Setup, signal: AbortSignal): Promise<Measurement> {
  const { workers } = usePreferences.getState();
  const adapter = await requestAdapter();
  const wasm = await timeBackend(setup, 'wasm', workers, signal);
  const webgpu = adapter
    ? await timeBackend(setup, 'webgpu', workers, signal).catch(
        (error) => `WebGPU failed when it was timed. ${messageOf(error)}`,
      )
    : NO_ADAPTER;
  signal.throwIfAborted();
  const measured = { adapter: adapter ? adapterName(adapter.info) : 'none', wasm, webgpu };
  changeKept(useMeasurements, ({ byWork }) => ({
    byWork: { ...byWork, [workOf(setup.config, workers)]: measured },
  }));
  return measured;
}

/** Measures unless this adapter has been timed on such work, or is sure to lose. */
export async function measureIfUnknown(setup: Setup, signal: AbortSignal): Promise<void> {
  const adapter = await requestAdapter();
  const name = adapter ? adapterName(adapter.info) : 'none';
  const software =
    adapter?.info.isFallbackAdapter &&
    'The only WebGPU adapter is a software one, which is slower than wasm.';
  const objection = adapter ? software || undefined : NO_ADAPTER;
  changeKept(useMeasurements, ({ byWork }) => ({
    objection,
    byWork: Object.fromEntries(Object.entries(byWork).filter(([, known]) => known.adapter === name)),
  }));
  const { byWork } = useMeasurements.getState();
  if (!objection && !byWork[workOf(setup.config, usePreferences.getState().workers)])
    await measureDevice(setup, signal);
}
