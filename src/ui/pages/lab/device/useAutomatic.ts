import { useEffect } from 'react';
import { isOver } from '../../../../training/length';
import { measureIfUnknown, workOf } from '../../../shell/automatic';
import { useLab } from '../../../shell/currentRun/store';
import { usePreferences } from '../../../shell/preferences';

/** Lets the page finish drawing first, and a visitor finish typing. */
const WAIT = 1000;

/** Times the backends before a run or after it, so that nobody waits for that. Training, or leaving the Lab, ends it. */
export function useAutomatic(isAllowed: boolean): void {
  const { backend, workers } = usePreferences();
  const idleWork = useLab(({ run: { config, checkpoint }, target, failure }) =>
    checkpoint && target === null && !failure && (checkpoint.update === 0 || isOver(config, checkpoint))
      ? workOf(config, workers)
      : undefined,
  );
  useEffect(() => {
    if (!isAllowed || backend !== 'auto' || !idleWork) return;
    const ending = new AbortController();
    // If the work itself fails, Train will say why.
    const timer = setTimeout(
      () => measureIfUnknown(useLab.getState().run, ending.signal).catch(() => undefined),
      WAIT,
    );
    return () => {
      clearTimeout(timer);
      ending.abort();
    };
  }, [isAllowed, backend, idleWork]);
}
