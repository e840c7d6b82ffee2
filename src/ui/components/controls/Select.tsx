import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { ReactNode } from 'react';

type Label = string | { title: string };

interface Props<Value> extends Omit<NativeSelectProps, 'value' | 'data' | 'onChange'> {
  /** Values that are their own labels, or values with labels: as pairs, or as a record. */
  options: readonly (Value | readonly [Value, Label])[] | Record<Value & string, Label>;
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** A choice among values, which come back with the type that they had. */
export function Select<Value extends string | number>({
  options,
  onChange,
  ...props
}: Props<Value>): ReactNode {
  const pairs = (Array.isArray(options) ? options : Object.entries(options)).map((option): [Value, Label] =>
    typeof option === 'object' ? option : [option, String(option)],
  );
  return (
    <NativeSelect
      size="xs"
      {...props}
      data={pairs.map(([value, label]) => ({
        value: String(value),
        label: typeof label === 'string' ? label : label.title,
      }))}
      onChange={(event) => onChange(pairs[event.currentTarget.selectedIndex][0])}
    />
  );
}
