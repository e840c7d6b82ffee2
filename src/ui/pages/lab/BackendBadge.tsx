import { Popover, Stack, Text } from '@mantine/core';
import { IconCpu } from '@tabler/icons-react';
import { lazy, type ReactNode } from 'react';
import { range } from '../../../core/math';
import { BACKEND_CHOICES, type BackendChoice } from '../../../training/backendNames';
import { MAX_WORKERS, usePreferences } from '../../shell/preferences';
import { Deferred } from '../../components/Deferred';
import { useLab } from '../../shell/currentRun/store';
import { Select } from '../../components/controls/Select';
import { SmallButton } from '../../components/controls/buttons';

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
  const name = backend ? NAMES[backend.name] : 'not started';
  return (
    <Popover width="19rem" position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <SmallButton radius="xl" icon={IconCpu} aria-label={`Backend: ${name}`} title={backend?.reason}>
          {backend ? name : '…'}
        </SmallButton>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          <Text size="sm">
            {backend
              ? `Advantages and updates run on ${name}. ${backend.reason}`
              : 'The backend has not started.'}
          </Text>
          <Select
            label="Compute on"
            description="Automatic takes WebGPU on a hardware adapter that answers promptly, and wasm otherwise."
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
            <MeasureDevice />
          </Deferred>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
