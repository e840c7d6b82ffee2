import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { LANGUAGE_POLICY } from '../../../policies/language/model';
import { TRAINING_PRESETS } from '../../../training/presets';

const LANGUAGE_MODELS = 'A language model, trained in this tab';

const CHOICES = [...TRAINING_PRESETS].map(([value, { paper, title, settings }]) => ({
  group: settings.policy?.kind === LANGUAGE_POLICY ? LANGUAGE_MODELS : paper,
  item: { value, label: `${paper}: ${title}` },
}));

const GROUPS = [...new Set([LANGUAGE_MODELS, ...CHOICES.map(({ group }) => group)])].map((group) => ({
  group,
  items: CHOICES.filter((choice) => choice.group === group).map(({ item }) => item),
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
