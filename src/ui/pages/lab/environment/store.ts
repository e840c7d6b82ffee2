/** The environments that the visitor wrote or agreed to. Workers run those, or connect to them, and no other. */
import corridor from '../../../../../examples/corridor.mjs?raw';
import guess from '../../../../../examples/guess.mjs?raw';
import treasure from '../../../../../examples/treasure.mjs?raw';
import { refusalOf } from '../../../../core/errors';
import type { Dataset } from '../../../../envs/contract';
import { consentKey, SERVER_TURNS, sourceOf, type Source } from '../../../../envs/own/host';
import { allowInWorkers } from '../../../../workers/open';
import { changeKept, keptStore } from '../../../components/storage';
import { useLab } from '../../../shell/currentRun/store';

export const EXAMPLES = {
  'Guess a number': guess,
  'Corridor: one turn of seven matters': corridor,
  'Treasure: every optional signal': treasure,
};

/** The dialog's fields. */
export interface Draft {
  kind: 'module' | 'server';
  code: string;
  address: string;
  turnLimit: number | string;
}

interface Environments {
  /** What was typed last. */
  draft: Draft;
  /** By `consentKey`, newest first. */
  agreed: string[];
}

export const useEnvironments = keptStore<Environments>('localStorage', 'environments', {
  draft: { kind: 'module', code: guess, address: 'ws://127.0.0.1:8000', turnLimit: SERVER_TURNS },
  agreed: [],
});

const allowedIn = ({ agreed }: Environments): string[] => [
  ...agreed,
  ...Object.values(EXAMPLES).map((code) => consentKey({ code })),
];

allowInWorkers({ environments: allowedIn(useEnvironments.getState()) });
useEnvironments.subscribe((state) => allowInWorkers({ environments: allowedIn(state) }));

export function agreeTo(source: { code: string } | { address: string }): void {
  changeKept(useEnvironments, ({ agreed }) => ({ agreed: [...new Set([consentKey(source), ...agreed])] }));
}

export function keepDraft(draft: Draft): void {
  changeKept(useEnvironments, () => ({ draft }));
}

/** A damaged record counts as none here. Playing says what is wrong with it. */
export function soundSourceOf(dataset?: Dataset): Source | undefined {
  return refusalOf(() => sourceOf(dataset)) ? undefined : sourceOf(dataset);
}

/** Whether the Lab's run has an environment that the visitor has not agreed to. */
export function useEnvironmentAwaitsConsent(): boolean {
  const source = soundSourceOf(useLab((lab) => lab.run.dataset));
  return useEnvironments((state) => source !== undefined && !allowedIn(state).includes(consentKey(source)));
}
