/** The estimator code that the visitor wrote or agreed to. Workers run that and no other. */
import { OWN } from '../../../algorithms/advantages/methods/own';
import { valueAt, withUsual, type Changes } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import { presetConfig } from '../../../training/presets';
import { allowInWorkers } from '../../../workers/open';
import { changeKept, keptStore } from '../storage';
import { TEMPLATES } from './templates';

/** A worker may still be scoring what was typed a moment ago. */
const MOST_RECENT = 8;

interface OwnCode {
  /** What was typed last, newest first. The first is the draft. */
  recent: string[];
  /** What was agreed to, used in a run or set aside, newest first. */
  kept: string[];
}

export const useOwnCode = keptStore<OwnCode>('localStorage', 'estimators', {
  recent: [Object.values(TEMPLATES)[0]],
  kept: [],
});

const allowedIn = ({ recent, kept }: OwnCode): string[] => [...recent, ...kept, ...Object.values(TEMPLATES)];

allowInWorkers({ code: allowedIn(useOwnCode.getState()) });
useOwnCode.subscribe((state) => allowInWorkers({ code: allowedIn(state) }));

export function useIsAllowed(code: string): boolean {
  return useOwnCode((state) => code === '' || allowedIn(state).includes(code));
}

const inFront = (code: string, others: string[]): string[] => [...new Set([code, ...others])];

export const draft = (): string => useOwnCode.getState().recent[0];

/** What this tab typed last, unless that has been kept. */
let unfinished: string | undefined;

export function keep(code: string): void {
  if (code === unfinished) unfinished = undefined;
  changeKept(useOwnCode, ({ kept }) => ({ kept: inFront(code, kept) }));
}

/** `from` is the code that was edited. If that was not the draft, the draft is set aside and not lost. */
export function noteTyped(code: string, from?: string): void {
  changeKept(useOwnCode, ({ recent, kept }) => {
    // Another tab set this tab's draft aside, and now it is taken up again.
    const others = kept.filter((one) => one !== from || one !== unfinished);
    return {
      recent: inFront(code, recent).slice(0, MOST_RECENT),
      kept: from === recent[0] ? kept : inFront(recent[0], others),
    };
  });
  unfinished = useOwnCode.getState().kept.includes(code) ? undefined : code;
}

/** What choosing an estimator in a form changes: its usual settings in place of the last one's, and for one's own, its code. */
export function choosing(estimator: string, config: Config, preset = presetConfig(config.preset)): Changes {
  const usualBefore = Object.entries(withUsual({ 'credit.estimator': config.credit.estimator })).filter(
    ([path, value]) => path !== 'credit.estimator' && valueAt(config, path) === value,
  );
  const code = estimator === OWN ? config.credit.code || draft() : '';
  if (estimator === OWN && !config.credit.code) keep(code);
  return {
    ...Object.fromEntries(usualBefore.map(([path]) => [path, valueAt(preset, path)])),
    ...withUsual({ 'credit.estimator': estimator }),
    'credit.code': code,
  };
}

/** Whether the config would run code that the visitor has not agreed to. */
export function useAwaitsConsent({ credit }: Config): boolean {
  return !useIsAllowed(credit.estimator === OWN ? credit.code : '');
}
