import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { SETTINGS } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import { offeredFor } from './plan';

type Props = NativeSelectProps & { config: Config; onPick(path: string): void };

/** Chooses among the settings that apply to a config. */
export function SettingPicker({
  config,
  onPick,
  placeholder,
  ...props
}: Props & { placeholder?: string }): ReactNode {
  const groups = offeredFor(config).map(({ title, paths }) => ({
    group: title,
    items: paths.map((value) => ({ value, label: SETTINGS.get(value)!.title })),
  }));
  const data = placeholder ? [{ value: '', label: placeholder, disabled: true }, ...groups] : groups;
  return (
    <NativeSelect size="xs" {...props} data={data} onChange={(event) => onPick(event.currentTarget.value)} />
  );
}
