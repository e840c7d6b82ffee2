/** Drives the worker that trains a pretrained model. The Tinker server is first reached when Train is pressed. */
import { proxy } from 'comlink';
import { create } from 'zustand';
import { messageOf } from '../../../../core/errors';
import { TINKER_ROUTE, type Offer } from '../../../../policies/tinker/offer';
import { adapterOptions, type AdapterOptions } from '../../../../policies/tinker/options';
import { isOver } from '../../../../training/length';
import { adapterRun, withOptions, type AdapterRun } from '../../../../training/pretrained/run';
import type { Run } from '../../../../training/run';
import { withWorkers } from '../../../../workers/open';
import { onNewRun, updateRun, useLab } from '../../../shell/currentRun/store';
import { guardedAddress } from '../../../shell/serverToken';

type Role = typeof import('../../../../workers/roles/pretrained');

interface Session {
  /** Undefined until the page's own server has answered, and null if it trains no model. */
  offer?: Offer | null;
  /** Why it would not say. */
  refusal?: string;
  /** For the next run. */
  options: AdapterOptions;
  /** Set while the worker runs, which after Pause is until the update under way has ended. */
  working?: AbortController;
}

export const usePretrained = create<Session>(() => ({ options: adapterOptions.parse({}) }));

export async function askForOffer(): Promise<void> {
  const address = guardedAddress(TINKER_ROUTE);
  const response = new URL(address).searchParams.get('token')
    ? await fetch(address).catch(() => undefined)
    : undefined;
  const offer: Offer | null = response?.ok ? await response.json().catch(() => null) : null;
  usePretrained.setState({ offer, refusal: response?.status === 403 ? await response.text() : undefined });
}

/** The run as Train would begin it, or go on with it. */
export function runToTrain(run: Run, { offer, options }: Pick<Session, 'offer' | 'options'>): AdapterRun {
  if (run.adapter?.state) return run as AdapterRun;
  return adapterRun(run, offer?.model ?? run.adapter?.model ?? '', {
    ...options,
    rank: offer?.rank ?? options.rank,
  });
}

export function setOptions(options: AdapterOptions): void {
  usePretrained.setState({ options });
  const { run, generation } = useLab.getState();
  if (run.adapter) updateRun(generation, () => withOptions(run as AdapterRun, options));
}

function wantsMore(): boolean {
  const { run, target } = useLab.getState();
  if (target === null) return false;
  return isOver(run.config, run.adapter) ? !run.after : (run.adapter?.update ?? 0) < target;
}

async function drive(): Promise<void> {
  const { generation } = useLab.getState();
  const working = new AbortController();
  const { signal } = working;
  usePretrained.setState({ working });
  try {
    // The worker knows the length that it began with, so a new one takes a new worker.
    while (!signal.aborted && wantsMore()) {
      const start = runToTrain(useLab.getState().run, usePretrained.getState());
      const onRun = (run: AdapterRun): boolean => {
        if (signal.aborted) return false;
        updateRun(generation, ({ config, dataset }) => ({ ...run, config, dataset }));
        return useLab.getState().run.config === start.config && wantsMore();
      };
      await withWorkers<Role>('pretrained', 1, signal, ([worker]) =>
        worker.train(start, guardedAddress(TINKER_ROUTE), proxy(onRun)),
      );
    }
  } catch (error) {
    if (!signal.aborted) useLab.setState({ failure: messageOf(error) });
  }
  if (!signal.aborted) stop();
}

function trainTo(target: number): void {
  useLab.setState({ target, failure: undefined });
  if (!usePretrained.getState().working) void drive();
}

export const train = (): void => trainTo(useLab.getState().run.config.updates);

export const step = (): void => trainTo((useLab.getState().run.adapter?.update ?? 0) + 1);

/** Gives up the update under way. The run stays at its last whole one. */
export function stop(): void {
  const { working } = usePretrained.getState();
  if (!working) return;
  working.abort();
  usePretrained.setState({ working: undefined });
  useLab.setState({ target: null });
}

// A run that has left the page must not go on spending.
onNewRun(stop);
