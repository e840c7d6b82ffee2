import type { ReactNode } from 'react';
import { integerSetting } from '../../../core/settings';
import { SchemaField } from '../settings/SettingField';

const SEEDS = integerSetting({
  title: 'Seeds',
  help: 'How many times to repeat each variant.',
  min: 2,
  max: 20,
  initial: 5,
});

export function SeedsField({ value, onChange }: { value: number; onChange(count: number): void }): ReactNode {
  return <SchemaField schema={SEEDS} value={value} onChange={onChange} />;
}
