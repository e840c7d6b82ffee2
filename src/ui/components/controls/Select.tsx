import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { bucketed } from '../../../core/lists';

type Label = string | { title: string; disabled?: boolean; group?: string };

interface Props<Value> extends Omit<NativeSelectProps, 'value' | 'data' | 'onChange'> {
  /** Values that are their own labels, or values with labels: as pairs, or as a record. */
  options: readonly (Value | readonly [Value, Label])[] | Record<Value & string, Label>;
  value?: Value;
  /** Shown while there is no value. */
  placeholder?: string;
  onChange(value: NoInfer<Value>): void;
}

/** A choice among values, which come back with the type that they had. */
export function Select<Value extends string | number>({
  options,
  placeholder,
  value,
  onChange,
  ...props
}: Props<Value>): ReactNode {
  const pairs = (Array.isArray(options) ? options : Object.entries(options)).map((option): [Value, Label] =>
    typeof option === 'object' ? option : [option, String(option)],
  );
  const all = pairs.map(([own, label]) => {
    const { title, disabled, group } = typeof label === 'string' ? { title: label } : label;
    return { group, item: { value: String(own), label: title, disabled } };
  });
  const data = bucketed(all, ({ group }) => group).flatMap((own): NonNullable<NativeSelectProps['data']> => {
    const [{ group }, items] = [own[0], own.map(({ item }) => item)];
    return group ? [{ group, items }] : items;
  });
  return (
    <NativeSelect
      {...props}
      value={value ?? ''}
      data={placeholder ? [{ value: '', label: placeholder, disabled: true }, ...data] : data}
      onChange={({ currentTarget }) =>
        onChange(pairs.find(([own]) => String(own) === currentTarget.value)![0])
      }
    />
  );
}
