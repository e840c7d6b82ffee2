import { Modal, NumberInput, SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type * as z from 'zod';
import { describeSetting, integerSetting, type SettingValue } from '../../../../core/settings';
import { limitOptions, type Limits } from '../../../../policies/llm/limits';
import { valueAt } from '../../../../training/config/edit';
import type { Size } from '../../../../training/players/llmRun';
import { SettingField } from '../../../components/settings/SettingField';
import { useLab } from '../../../shell/currentRun/store';
import { playedConfig } from './session';
import { useLlm } from './settings';

const SIZES: Record<keyof Size, z.ZodType> = {
  updates: integerSetting({
    title: 'Batches',
    help: 'Each is one point of the charts.',
    min: 1,
    max: 1000,
    initial: 4,
  }),
  'batch.groups': integerSetting({
    title: 'Groups per batch',
    help: 'Different tasks or sequences.',
    min: 1,
    max: 64,
    initial: 1,
  }),
  'batch.rollouts': integerSetting({
    title: 'Rollouts per group',
    help: 'Attempts at the same tasks, which form the baseline.',
    min: 1,
    max: 64,
    initial: 4,
  }),
};

interface FieldProps {
  name: string;
  schema: z.ZodType;
  value: SettingValue;
  onChange(value: SettingValue): void;
}

function Field({ name, schema, value, onChange }: FieldProps): ReactNode {
  const check = (next: SettingValue): string | undefined => {
    const { error } = schema.safeParse(next);
    if (error) return `It ${error.issues[0].message}.`;
    onChange(next);
  };
  return <SettingField path={name} setting={describeSetting(schema)} value={value} onChange={check} />;
}

export function LimitsDialog({ onClose }: { onClose(): void }): ReactNode {
  const { limits, size, temperature } = useLlm();
  const run = useLab((lab) => lab.run);
  const config = playedConfig(run, size);
  const columns = { base: 1, xs: 2, sm: 3 };
  return (
    <Modal opened onClose={onClose} title="Size and limits" size="xl">
      {run.player ? (
        <Text size="sm" c="dimmed" mb="md">
          A run keeps its size; Reset begins another. Limits apply from the next Start or Resume.
        </Text>
      ) : (
        <SimpleGrid cols={columns} mb="md">
          {Object.entries(SIZES).map(([path, schema]) => (
            <Field
              key={path}
              name={path}
              schema={schema}
              value={valueAt(config, path)}
              onChange={(value) => useLlm.setState({ size: { ...size, [path]: value } })}
            />
          ))}
        </SimpleGrid>
      )}
      <SimpleGrid cols={columns}>
        {Object.entries(limitOptions.shape).map(([name, schema]) => (
          <Field
            key={name}
            name={name}
            schema={schema}
            value={limits[name as keyof Limits]}
            onChange={(value) => useLlm.setState({ limits: { ...limits, [name]: value } })}
          />
        ))}
        <NumberInput
          size="xs"
          label="Sampling temperature"
          description="From 0 to 2. Some models refuse any value."
          inputWrapperOrder={['label', 'input', 'description']}
          placeholder="The server's own"
          min={0}
          max={2}
          hideControls
          defaultValue={temperature}
          onValueChange={({ floatValue }) => useLlm.setState({ temperature: floatValue })}
        />
      </SimpleGrid>
    </Modal>
  );
}
