import { Modal, NumberInput, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import type * as z from 'zod';
import { integerSetting, type SettingValue } from '../../../../core/settings';
import { limitOptions, type Limits } from '../../../../policies/llm/limits';
import { valueAt } from '../../../../training/config/edit';
import type { Size } from '../../../../training/players/llmRun';
import { Hint } from '../../../components/blocks';
import { SchemaField } from '../../../components/settings/SettingField';
import { useLab } from '../../../shell/currentRun/store';
import { playedConfig } from './session';
import { useLlm } from './settings';

const SIZES: Record<keyof Size, z.ZodType<number>> = {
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

export function LimitsDialog({ onClose }: { onClose(): void }): ReactNode {
  const { limits, size, temperature } = useLlm();
  const run = useLab((lab) => lab.run);
  const config = playedConfig(run, size);
  const columns = { base: 1, xs: 2, sm: 3 };
  return (
    <Modal opened onClose={onClose} title="Size and limits" size="xl">
      {run.player ? (
        <Hint size="sm" mb="md">
          A run keeps its size; Reset begins another. Limits apply from the next Start or Resume.
        </Hint>
      ) : (
        <SimpleGrid cols={columns} mb="md">
          {Object.entries(SIZES).map(([path, schema]) => (
            <SchemaField
              key={path}
              schema={schema}
              value={valueAt(config, path)}
              onChange={(value) => useLlm.setState({ size: { ...size, [path]: value } })}
            />
          ))}
        </SimpleGrid>
      )}
      <SimpleGrid cols={columns}>
        {Object.entries(limitOptions.shape).map(([name, schema]) => (
          <SchemaField<SettingValue>
            key={name}
            schema={schema}
            value={limits[name as keyof Limits]}
            onChange={(value) => useLlm.setState({ limits: { ...limits, [name]: value } })}
          />
        ))}
        <NumberInput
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
