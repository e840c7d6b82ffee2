import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { LANGUAGE_POLICY } from '../../../policies/language/model';
import { TRAINING_PRESETS } from '../../../training/presets';
import type { Preset } from '../../../training/presets/preset';

const LANGUAGE_MODELS = 'A language model, trained in this tab';

interface Props {
  value: string;
  presets?: ReadonlyMap<string, Preset>;
  onChange(preset: string): void;
}

export function PresetSelect({ value, presets = TRAINING_PRESETS, onChange }: Props): ReactNode {
  const choices = [...presets].map(([name, { paper, title, settings }]) => ({
    group: settings.policy?.kind === LANGUAGE_POLICY ? LANGUAGE_MODELS : paper,
    item: { value: name, label: paper === 'Yours' ? title : `${paper}: ${title}` },
  }));
  const groups = [...new Set([LANGUAGE_MODELS, ...choices.map(({ group }) => group)])].map((group) => ({
    group,
    items: choices.filter((choice) => choice.group === group).map(({ item }) => item),
  }));
  return (
    <NativeSelect
      label="Preset"
      size="xs"
      data={groups}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
