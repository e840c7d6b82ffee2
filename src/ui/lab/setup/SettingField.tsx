import { NativeSelect, Switch, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Setting, SettingValue } from '../../../core/settings';
import { readSetting, SETTINGS } from '../../../training/config/edit';
import { OwnButton } from '../../own/OwnButton';

interface Props {
  path: string;
  /** For a setting that is not part of the config. */
  setting?: Setting;
  value: SettingValue;
  /** Returns the reason if the value is refused. */
  onChange(value: SettingValue): string | undefined;
}

/** A refusal starts with the path at fault, which a field says in words. */
function inWords(refusal: string, ownPath: string): string {
  const [path, ...rest] = refusal.split(' ');
  const subject = path === ownPath ? 'It' : `“${SETTINGS.get(path)?.title}”`;
  return path === ownPath || SETTINGS.has(path) ? `${subject} ${rest.join(' ')}` : refusal;
}

/** The field for any setting, derived from its schema. A number counts once it is entered or left. */
export function SettingField({ path, setting = SETTINGS.get(path)!, value, onChange }: Props): ReactNode {
  // An edit belongs to the value it began from, so a new value clears it.
  const [edit, setEdit] = useState<{ from: SettingValue; text?: string; refusal?: string }>();
  const { text, refusal } = edit?.from === value ? edit : { text: undefined, refusal: undefined };
  const commit = (next: SettingValue): void => {
    const refused = onChange(next);
    setEdit(refused === undefined ? undefined : { from: value, text, refusal: refused });
  };
  const error = refusal && `${inWords(refusal, path)}${text === undefined ? '' : ` The run keeps ${value}.`}`;
  const shared = { label: setting.title, description: setting.help, error, size: 'xs' };
  const inputWrapperOrder = ['label', 'input', 'error', 'description'] as (
    'label' | 'input' | 'error' | 'description'
  )[];

  if (setting.kind === 'code') return <OwnButton code={String(value)} onChange={onChange} />;
  if (setting.kind === 'switch')
    return (
      <Switch
        {...shared}
        checked={value === true}
        onChange={(event) => commit(event.currentTarget.checked)}
      />
    );
  if (setting.kind === 'choice') {
    const data = Object.entries(setting.choices).map(([value, label]) => ({ value, label }));
    return (
      <NativeSelect
        {...shared}
        inputWrapperOrder={inputWrapperOrder}
        data={data}
        value={String(value)}
        onChange={(event) => commit(event.currentTarget.value)}
      />
    );
  }
  const commitText = (): void => {
    if (text !== undefined) commit(readSetting(path, text));
  };
  return (
    <TextInput
      {...shared}
      inputWrapperOrder={inputWrapperOrder}
      inputMode={({ integer: 'numeric', number: 'decimal', text: 'text' } as const)[setting.kind]}
      value={text ?? String(value)}
      onChange={(event) => setEdit({ from: value, text: event.currentTarget.value })}
      onBlur={commitText}
      onKeyDown={(event) => event.key === 'Enter' && commitText()}
    />
  );
}
