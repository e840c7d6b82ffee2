/** Runs that were recorded ahead of time, by `npm run record`. Each is fetched when a page first shows it. */
import { useMemo } from 'react';
import { readRecording, recordingName } from '../../../experiments/recording';
import { range } from '../../../core/math';
import { configure } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import type { Run } from '../../../training/run';
import { fetchShipped } from '../download';
import { useAnswer } from '../useAnswer';
import type { Compared } from './experiment';
import type { PlannedVariant } from './sessions';

const ADDRESSES = import.meta.glob<string>('./recordings/*.recording', {
  query: '?url&no-inline',
  import: 'default',
  eager: true,
});

const addressOf = (config: Config): string | undefined => ADDRESSES[`./recordings/${recordingName(config)}`];

const fetchRun = async (address: string): Promise<Run> => readRecording(await fetchShipped(address));

/** By variant, then by seed. Undefined unless every run is recorded. */
function addressesOf(base: Config, variants: PlannedVariant[], seeds: number): string[][] | undefined {
  if (variants.some(({ cutsLike }) => cutsLike)) return undefined;
  const all = variants.map(({ changes }) =>
    range(seeds).map((index) => addressOf(configure(base, { ...changes, seed: index + 1 }))),
  );
  return all.flat().every(Boolean) ? (all as string[][]) : undefined;
}

export interface Recording {
  exists: boolean;
  /** Once it has arrived. */
  runs?: Compared;
  error?: string;
}

export function useRecording(base: Config | undefined, variants: PlannedVariant[], seeds: number): Recording {
  const addresses = useMemo(() => base && addressesOf(base, variants, seeds), [base, variants, seeds]);
  const { value: runs, error } = useAnswer(
    async () =>
      addresses && {
        labels: variants.map(({ label }) => label),
        results: await Promise.all(addresses.map((own) => Promise.all(own.map(fetchRun)))),
      },
    [addresses, variants],
  );
  return { exists: addresses !== undefined, runs, error };
}
