import { Button, NativeSelect, Popover, Stack, Text } from '@mantine/core';
import { IconCpu } from '@tabler/icons-react';
import { lazy, type ReactNode } from 'react';
import { range } from '../../../core/math';
import { BACKEND_CHOICES, type BackendChoice } from '../../../training/backendNames';
import { MAX_WORKERS, usePreferences } from '../../shell/preferences';
import { Deferred } from '../../components/Deferred';
import { useLab } from '../../shell/currentRun/store';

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
        <Button
          variant="default"
          size="xs"
          radius="xl"
          leftSection={<IconCpu size={15} />}
          aria-label={`Backend: ${name}`}
          title={backend?.reason}
        >
          {backend ? name : '…'}
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          <Text size="sm">
            {backend
              ? `Advantages and updates run on ${name}. ${backend.reason}`
              : 'The backend has not started.'}
          </Text>
          <NativeSelect
            size="xs"
            label="Compute on"
            description="Automatic takes WebGPU on a hardware adapter that answers promptly, and wasm otherwise."
            data={BACKEND_CHOICES.map((value) => ({ value, label: NAMES[value] }))}
            value={choice}
            onChange={(event) =>
              usePreferences.setState({ backend: event.currentTarget.value as BackendChoice })
            }
          />
          <NativeSelect
            size="xs"
            label="Rollout workers"
            description="Changes the speed, never the result."
            data={range(MAX_WORKERS).map((index) => String(index + 1))}
            value={String(workers)}
            onChange={(event) => usePreferences.setState({ workers: Number(event.currentTarget.value) })}
          />
          <Deferred>
            <MeasureDevice />
          </Deferred>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
