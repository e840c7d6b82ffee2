import { Stack, Text } from '@mantine/core';
import { IconStopwatch } from '@tabler/icons-react';
import { useEffect, useState, type ReactNode } from 'react';
import { IDLE, startJob } from '../../../components/jobs/job';
import { withWorkers } from '../../../../workers/open';
import type * as Device from '../../../../workers/roles/device';
import { useLab } from '../../../shell/currentRun/store';
import { pause } from '../../../shell/currentRun/training';
import { DataTable } from '../../../components/DataTable';
import { fixed, whole } from '../../../components/format';
import { SmallButton } from '../../../components/controls/buttons';

const PARTS = { rollouts: 'Rollouts', wasm: 'wasm', webgpu: 'WebGPU' };

type Timings = Partial<Record<keyof typeof PARTS, Device.Timing>>;

function milliseconds(time: number | undefined): string {
  if (time === undefined) return '–';
  return `${time < 10 ? fixed(time, 1) : whole(time)} ms`;
}

function verdict({ wasm, webgpu }: Timings): string {
  if (!wasm || !webgpu) return '';
  const lead = Math.max(wasm.later / webgpu.later, webgpu.later / wasm.later);
  if (lead < 1.2) return 'The two backends are about as fast with these settings.';
  return `${wasm.later < webgpu.later ? 'wasm' : 'WebGPU'} updates ${fixed(lead, 1)} times as fast with these settings.`;
}

/** Times one batch of the current settings: playing it, and learning from it on each backend. */
export default function MeasureDevice(): ReactNode {
  const [timings, setTimings] = useState<Timings>();
  const [{ running: busy, error, cancel }, setJob] = useState(IDLE);
  useEffect(() => cancel, [cancel]);

  function measure(): void {
    if (busy) return;
    // Training would compete for the same cores.
    pause();
    setTimings({});
    const { config, dataset } = useLab.getState().run;
    const add = (found: Timings): void => setTimings((earlier) => ({ ...earlier, ...found }));
    startJob(setJob, (signal) =>
      withWorkers<typeof Device>('device', 1, signal, async ([api]) => {
        add({ rollouts: await api.timeRollouts({ config, dataset }) });
        for (const backend of ['wasm', 'webgpu'] as const) add({ [backend]: await api.timeUpdate(backend) });
      }),
    );
  }

  const parts = Object.entries(PARTS) as [keyof Timings, string][];
  return (
    <Stack gap={6}>
      {/* Not disabled while busy, which would drop the keyboard's focus out of the popover. */}
      <SmallButton icon={IconStopwatch} aria-busy={busy} onClick={measure}>
        {busy ? 'Measuring…' : 'Measure this device'}
      </SmallButton>
      {timings && (
        <DataTable
          label="Time for one batch"
          head={['One batch', 'First time', 'After that']}
          rows={parts.map(([part, name]) => [
            name,
            milliseconds(timings[part]?.first),
            milliseconds(timings[part]?.later),
          ])}
        />
      )}
      <Text size="xs" c={timings && !busy ? undefined : 'dimmed'} role="status" aria-label="Measurement">
        {error ||
          (timings && verdict(timings)) ||
          'Pauses training, then times rollouts on one core and an update on each backend.'}
      </Text>
    </Stack>
  );
}
