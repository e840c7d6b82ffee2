import { useMemo } from 'react';
import type { GroupCredit } from '../../../core/rollout';
import type { Config } from '../../../training/config/schema';
import type { Sample } from '../../../training/run';
import { standingWorker } from '../../../workers/open';
import type * as BenchRole from '../../../workers/roles/bench';
import { useAnswer } from '../../components/useAnswer';

const TYPING_DELAY = 200;

const bench = standingWorker<typeof BenchRole>('bench');

export interface BenchGroup {
  /** Of this probe, once it has been played. */
  sample?: Required<Sample>;
  /** The visitor's latest that worked on it. */
  credit?: GroupCredit;
  pending: boolean;
  error?: string;
}

/** The probe's first group, scored again whenever the code changes. */
export function useGroup(config: Config, mayRun: boolean): BenchGroup {
  const settings = JSON.stringify({ ...config, credit: { ...config.credit, code: '' } });
  const played = useAnswer(
    async () => ({ settings, sample: await bench().api.firstGroup(JSON.parse(settings)) }),
    [settings],
  );
  const sample = played.value?.settings === settings ? played.value.sample : undefined;
  const { credit: options } = config;
  const scored = useAnswer(
    async () =>
      sample && mayRun ? { sample, credit: await bench().api.score(sample.group, options) } : undefined,
    [sample, mayRun, options],
    TYPING_DELAY,
  );
  const credit = scored.value?.sample === sample ? scored.value?.credit : undefined;
  const pending = played.pending || scored.pending;
  const error = pending ? undefined : (played.error ?? scored.error);
  return useMemo(() => ({ sample, credit, pending, error }), [sample, credit, pending, error]);
}
