import type { ReactNode } from 'react';
import { describeSetting, integerSetting } from '../../../core/settings';
import { SettingField } from '../settings/SettingField';

const SEEDS = integerSetting({
  title: 'Seeds',
  help: 'How many times to repeat each variant.',
  min: 2,
  max: 20,
  initial: 5,
});

export function SeedsField({ value, onChange }: { value: number; onChange(count: number): void }): ReactNode {
  return (
    <SettingField
      path="seeds"
      setting={describeSetting(SEEDS)}
      value={value}
      onChange={(typed) => {
        const { data, error } = SEEDS.safeParse(typed);
        if (data) onChange(data);
        return error && `seeds ${error.issues[0].message}.`;
      }}
    />
  );
}
