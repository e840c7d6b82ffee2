import { Checkbox, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Setting } from '../../../core/settings';
import { SETTINGS, valueAt } from '../../../training/config/edit';
import { Select } from '../../components/controls/Select';
import { offeredFor, sweepValues } from './plan';
import { usePlan } from './store';

function choicesOf(setting: Setting): Record<string, string> | undefined {
  if (setting.kind === 'switch') return { false: 'Off', true: 'On' };
  return setting.kind === 'choice' ? setting.choices : undefined;
}

export function SweepEditor(): ReactNode {
  const { base, sweep } = usePlan();
  const setting = SETTINGS.get(sweep.path)!;
  const choices = choicesOf(setting);
  const setValues = (values: string): void => void usePlan.setState({ sweep: { ...sweep, values } });
  return (
    <Stack gap="xs">
      <Select
        options={offeredFor(base)}
        label="Setting"
        description={setting.help}
        value={sweep.path}
        onChange={(path) => usePlan.setState({ sweep: { path, values: String(valueAt(base, path)) } })}
      />
      {choices ? (
        <Checkbox.Group
          size="xs"
          label="Values"
          value={sweepValues(sweep)}
          onChange={(values) => setValues(values.join(' '))}
        >
          <Stack gap={6} mt={4}>
            {Object.entries(choices).map(([value, label]) => (
              <Checkbox key={value} value={value} label={label} />
            ))}
          </Stack>
        </Checkbox.Group>
      ) : (
        <TextInput
          label="Values"
          description="Two to six, with commas between them."
          value={sweep.values}
          onChange={(event) => setValues(event.currentTarget.value)}
        />
      )}
    </Stack>
  );
}
