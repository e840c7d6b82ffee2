import { IconFile, IconFlask, IconFolder, IconSnowflake, IconSparkles, type Icon } from '@tabler/icons-react';
import type { Run, Sample } from '../../../training/run';
import type { Cell } from '../../components/credit/cell';
import { useLab } from '../../shell/currentRun/store';
import { pick } from './files';
import { openInput } from './opening';
import { SAMPLES, type SampleName } from '../../components/logs/samples';

/** Training may have thinned `sample` out of the run since it was chosen, so it is put back. */
export function openLabRun(run: Run, sample = run.samples.at(-1)!, cell?: Cell): void {
  const samples: Sample[] = [...new Set([...run.samples, sample])].sort((a, b) => a.update - b.update);
  const { config, dataset, player } = run;
  const name = `${config.preset}, ${player ?? `seed ${config.seed}`}`;
  openInput(
    name,
    { run: { config, dataset, samples, history: [] } },
    { group: `${samples.indexOf(sample)}`, cell },
  );
}

const openSample = (sample: SampleName): void => openInput(SAMPLES[sample].name, SAMPLES[sample].input);

/** The ways to get something to inspect. */
export function useSources(): { label: string; icon: Icon; open(): void }[] {
  const hasRun = useLab(({ run }) => run.samples.length > 0);
  return [
    { label: 'Choose files', icon: IconFile, open: () => pick('files') },
    { label: 'Choose a folder', icon: IconFolder, open: () => pick('folder') },
    { label: 'Try the sample', icon: IconSparkles, open: () => openSample('reward-hack') },
    { label: 'Try the lake sample', icon: IconSnowflake, open: () => openSample('lake') },
    ...(hasRun
      ? [{ label: "Open the Lab's run", icon: IconFlask, open: () => openLabRun(useLab.getState().run) }]
      : []),
  ];
}
