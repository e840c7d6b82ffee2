import { Popover, Stack, Text } from '@mantine/core';
import { IconCpu } from '@tabler/icons-react';
import { lazy, useState, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { range } from '../../../core/math';
import { BACKEND_CHOICES, type BackendChoice } from '../../../training/backendNames';
import { automaticBackend, useMeasurements } from '../../shell/automatic';
import { MAX_WORKERS, usePreferences } from '../../shell/preferences';
import { Deferred } from '../../components/Deferred';
import { useLab } from '../../shell/currentRun/store';
import { Select } from '../../components/controls/Select';
import { SmallButton } from '../../components/controls/buttons';
import { useAutomatic } from './device/useAutomatic';

const MeasureDevice = lazy(() => import('./device/MeasureDevice'));

const NAMES: Record<BackendChoice, string> = {
  auto: 'Automatic',
  webgpu: 'WebGPU',
  wasm: 'wasm',
  cpu: 'Plain CPU',
};

/** Says which backend runs and why, and holds the override. */
export function BackendBadge(): ReactNode {
  const backend = useLab((lab) => lab.backend);
  const { backend: choice, workers } = usePreferences();
  const config = useLab((lab) => lab.run.config);
  const automatic = useMeasurements(useShallow(() => automaticBackend(config)));
  const [isMeasuring, setMeasuring] = useState(false);
  useAutomatic(!isMeasuring);
  const reason = choice === 'auto' && backend?.name === automatic.name ? automatic.reason : backend?.reason;
  const name = backend ? NAMES[backend.name] : 'not started';
  return (
    <Popover width="21rem" position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <SmallButton radius="xl" icon={IconCpu} aria-label={`Backend: ${name}`} title={reason}>
          {backend ? name : '…'}
        </SmallButton>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          <Text size="sm">
            {backend ? `Training runs on ${name}. ${reason}` : 'The backend has not started.'}
          </Text>
          <Select
            label="Compute on"
            description="Automatic times wasm and WebGPU on such work once, and takes the faster."
            options={BACKEND_CHOICES.map((value) => [value, NAMES[value]] as const)}
            value={choice}
            onChange={(value) => usePreferences.setState({ backend: value })}
          />
          <Select
            label="Rollout workers"
            description="Changes the speed, never the result."
            options={range(MAX_WORKERS).map((index) => index + 1)}
            value={workers}
            onChange={(value) => usePreferences.setState({ workers: value })}
          />
          <Deferred>
            <MeasureDevice key={workers} onBusy={setMeasuring} />
          </Deferred>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
