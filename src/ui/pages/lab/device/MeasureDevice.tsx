import { CopyButton, Stack, Text } from '@mantine/core';
import { IconCopy, IconStopwatch } from '@tabler/icons-react';
import { useEffect, useState, type ReactNode } from 'react';
import { writeLink } from '../../../../training/config/link';
import type { Config } from '../../../../training/config/schema';
import { SmallButton } from '../../../components/controls/buttons';
import { DataTable } from '../../../components/DataTable';
import { fixed, whole } from '../../../components/format';
import { IDLE, startJob } from '../../../components/jobs/job';
import { fasterIn, measureDevice, type Measurement } from '../../../shell/automatic';
import { useLab } from '../../../shell/currentRun/store';
import { pause } from '../../../shell/currentRun/training';
import { usePreferences } from '../../../shell/preferences';

const milliseconds = (time: number): string => `${time < 10 ? fixed(time, 1) : whole(time)} ms`;

function rowsOf({ wasm, webgpu }: Measurement): string[][] {
  return Object.entries({ wasm, WebGPU: webgpu }).map(([name, timing]) =>
    typeof timing === 'string'
      ? [name, '–', '–']
      : [name, milliseconds(timing.first), milliseconds(timing.later)],
  );
}

/** For a bug report. It leaves out the code of the visitor's own estimator. */
function reportOf(measured: Measurement, config: Config): string {
  return [
    `Settings: ${writeLink({ config: { ...config, credit: { ...config.credit, code: '' } }, hidden: [] })}`,
    `Browser: ${navigator.userAgent}`,
    `Cores: ${navigator.hardwareConcurrency}, with ${usePreferences.getState().workers} as rollout workers`,
    `Adapter: ${measured.adapter}`,
    ...rowsOf(measured).map(
      ([name, first, later]) => `${name}: ${first} for the first update, then ${later} each`,
    ),
    fasterIn(measured).reason,
  ].join('\n');
}

/** Times updates of the current settings on each backend. `onBusy` lets other timing stand aside. */
export default function MeasureDevice({ onBusy }: { onBusy(busy: boolean): void }): ReactNode {
  const [result, setResult] = useState<{ measured: Measurement; report: string }>();
  const [{ running: busy, error, cancel }, setJob] = useState(IDLE);
  useEffect(() => cancel, [cancel]);
  useEffect(() => {
    onBusy(busy);
    return () => onBusy(false);
  }, [busy, onBusy]);

  function measure(): void {
    if (busy) return;
    // Training would compete for the same cores.
    pause();
    setResult(undefined);
    const { run } = useLab.getState();
    startJob(setJob, async (signal) => {
      const measured = await measureDevice(run, signal);
      setResult({ measured, report: reportOf(measured, run.config) });
    });
  }

  return (
    <Stack gap={6}>
      {/* Not disabled while busy, which would drop the keyboard's focus out of the popover. */}
      <SmallButton icon={IconStopwatch} aria-busy={busy} onClick={measure}>
        {busy ? 'Measuring…' : 'Measure this device'}
      </SmallButton>
      {result && (
        <DataTable
          label="Time for one update"
          head={['One update', 'First time', 'After that']}
          rows={rowsOf(result.measured)}
        />
      )}
      <Text size="xs" c={result || error ? undefined : 'dimmed'} role="status" aria-label="Measurement">
        {error ||
          (result && fasterIn(result.measured).reason) ||
          'Pauses training, then times whole updates on each backend.'}
      </Text>
      {result && (
        <CopyButton value={result.report}>
          {({ copied, copy }) => (
            <SmallButton icon={IconCopy} onClick={copy}>
              {copied ? 'Copied' : 'Copy for a bug report'}
            </SmallButton>
          )}
        </CopyButton>
      )}
    </Stack>
  );
}
