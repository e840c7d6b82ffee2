import { Switch, TextInput, type InputWrapperProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { z } from 'zod';
import { describeSetting, type Setting, type SettingValue } from '../../../core/settings';
import { readSetting, SETTINGS } from '../../../training/config/edit';
import { Select } from '../controls/Select';
import { WithTerms } from '../glossary/Glossed';
import { OwnButton } from '../own/OwnButton';
import { inWords } from './words';

/** A field's help goes under it. */
const HELP_BELOW: InputWrapperProps['inputWrapperOrder'] = ['label', 'input', 'error', 'description'];

interface Props {
  path: string;
  /** For a setting that is not part of the config. */
  setting?: Setting;
  value: SettingValue;
  /** Whatever else the value is checked against. A refusal ends when this changes. */
  scope?: unknown;
  /** Why the last value was refused, if that was found only later. */
  refused?: string;
  /** Returns the reason if the value is refused. */
  onChange(value: SettingValue): string | undefined;
}

/** The field for any setting, derived from its schema. A number counts once it is entered or left. */
export function SettingField({
  path,
  setting = SETTINGS.get(path)!,
  value,
  scope,
  refused,
  onChange,
}: Props): ReactNode {
  // An edit belongs to the value and the scope that it began in, and does not come back with them.
  const [edit, setEdit] = useState<{ from: SettingValue; scope: unknown; text?: string; refusal?: string }>();
  if (edit && (edit.from !== value || edit.scope !== scope)) setEdit(undefined);
  const { text, refusal } = edit ?? { refusal: refused };
  const commit = (next: SettingValue): void => {
    const reason = onChange(next);
    setEdit(reason === undefined ? undefined : { from: value, scope, text, refusal: reason });
  };
  const isTyped = setting.kind !== 'choice' && setting.kind !== 'switch';
  const error = refusal && `${inWords(refusal, path)}${isTyped ? ` The run keeps ${value}.` : ''}`;
  const shared = { label: setting.title, description: <WithTerms text={setting.help} />, error };

  if (setting.kind === 'code') return <OwnButton code={String(value)} onChange={onChange} />;
  if (setting.kind === 'switch')
    return (
      <Switch
        {...shared}
        checked={value === true}
        onChange={(event) => commit(event.currentTarget.checked)}
      />
    );
  if (setting.kind === 'choice')
    return (
      <Select
        {...shared}
        inputWrapperOrder={HELP_BELOW}
        options={setting.choices}
        value={String(value)}
        onChange={commit}
      />
    );
  const commitText = (): void => {
    if (text !== undefined) commit(readSetting(path, text));
  };
  return (
    <TextInput
      {...shared}
      inputWrapperOrder={HELP_BELOW}
      inputMode={({ integer: 'numeric', number: 'decimal', text: 'text' } as const)[setting.kind]}
      value={text ?? String(value)}
      onChange={(event) => setEdit({ from: value, scope, text: event.currentTarget.value })}
      onBlur={commitText}
      onKeyDown={(event) => event.key === 'Enter' && commitText()}
    />
  );
}

interface SchemaProps<Value> extends Pick<Props, 'value'> {
  schema: z.ZodType<Value>;
  onChange(value: Value): void;
}

/** The field for a setting that stands alone, so that its schema is all that can refuse a value. */
export function SchemaField<Value>({ schema, value, onChange }: SchemaProps<Value>): ReactNode {
  const check = (typed: SettingValue): string | undefined => {
    const { data, error } = schema.safeParse(typed);
    if (error) return `It ${error.issues[0].message}.`;
    onChange(data);
  };
  return <SettingField path="" setting={describeSetting(schema)} value={value} onChange={check} />;
}
