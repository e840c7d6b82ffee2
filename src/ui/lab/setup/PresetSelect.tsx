import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { PRESETS } from '../../../training/presets';

const GROUPS = [...new Set([...PRESETS.values()].map(({ paper }) => paper))].map((group) => ({
  group,
  items: [...PRESETS]
    .filter(([, { paper }]) => paper === group)
    .map(([value, { title }]) => ({ value, label: `${group}: ${title}` })),
}));

export function PresetSelect({
  value,
  onChange,
}: {
  value: string;
  onChange(preset: string): void;
}): ReactNode {
  return (
    <NativeSelect
      label="Preset"
      size="xs"
      data={GROUPS}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
