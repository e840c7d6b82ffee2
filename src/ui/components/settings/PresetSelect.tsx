import type { ReactNode } from 'react';
import { bestFirst } from '../../../core/lists';
import { LANGUAGE_POLICY } from '../../../policies/language/model';
import { TRAINING_PRESETS } from '../../../training/presets';
import type { Preset } from '../../../training/presets/preset';
import { Select } from '../controls/Select';

const LANGUAGE_MODELS = 'A language model, trained in this tab';

interface Props {
  value: string;
  presets?: ReadonlyMap<string, Preset>;
  onChange(preset: string): void;
}

export function PresetSelect({ value, presets = TRAINING_PRESETS, onChange }: Props): ReactNode {
  const options = [...presets].map(([name, { paper, title, settings }]) => {
    const group = settings.policy?.kind === LANGUAGE_POLICY ? LANGUAGE_MODELS : paper;
    return [name, { group, title: paper === 'Yours' ? title : `${paper}: ${title}` }] as const;
  });
  const ordered = bestFirst(options, ([, { group }]) => Number(group === LANGUAGE_MODELS));
  return <Select label="Preset" options={ordered} value={value} onChange={onChange} />;
}
