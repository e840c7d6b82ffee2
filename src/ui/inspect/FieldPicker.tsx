import { Button, Checkbox, Group, NativeSelect, Stack, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { range } from '../../core/math';
import type { LogFile } from '../../traces/logs/containers';
import type { Field } from '../../traces/logs/fields';
import type { Columns } from '../../traces/logs/format';
import { toNumber, weightedScore } from '../../traces/logs/values';
import { DataTable } from '../shared/DataTable';
import { fixed } from '../shared/format';
import classes from './Inspect.module.css';
import { openInput } from './store';

interface Props {
  name: string;
  files: LogFile[];
  fields: Field[];
  columns: Columns;
  onRead?(): void;
}

/** Picks the fields that hold the reward and the group, shows what that makes of the first records, and reads again. */
export function FieldPicker({ name, files, fields, columns, onRead }: Props): ReactNode {
  const byPath = new Map(fields.map((field) => [field.path, field]));
  const known = Object.entries(columns.reward ?? {}).filter(([path]) => byPath.has(path));
  const [weights, setWeights] = useState(new Map(known.map(([path, weight]) => [path, `${weight}`])));
  const [group, setGroup] = useState(byPath.has(columns.group ?? '') ? columns.group! : '');
  const setWeight = (path: string, weight?: string): void => {
    const next = new Map(weights);
    if (weight === undefined) next.delete(path);
    else next.set(path, weight);
    setWeights(next);
  };
  const terms = [...weights].map(([path, weight]) => [path, toNumber(weight)] as const);
  const valid = terms.every(([, weight]) => weight !== undefined);
  const numeric = fields.filter((field) => field.numeric);

  const rows = range(fields[0].preview.length).map((record) => {
    const valueOf = (path: string): string => byPath.get(path)!.preview[record];
    const score = weightedScore(terms.map(([path, weight]) => [valueOf(path), weight ?? NaN]));
    const reward =
      terms.length === 0 ? '–' : typeof score === 'string' ? 'unscored' : fixed(score.outcome, 3);
    return [
      record + 1,
      group ? valueOf(group) : '–',
      ...terms.map(([path]) => valueOf(path)),
      <b key="reward">{reward}</b>,
    ];
  });
  const read = (): void => {
    const reward = Object.fromEntries(terms) as Record<string, number>;
    onRead?.();
    void openInput(name, {
      files,
      columns: { ...(terms.length > 0 && { reward }), ...(group && { group }) },
    });
  };

  return (
    <div className="chart-grid">
      <Stack gap="sm">
        <fieldset className={classes.fields}>
          <legend>Reward: the sum of these fields, each times its weight</legend>
          {numeric.map(({ path, preview }) => (
            <Group key={path} gap="xs" wrap="nowrap" mih={30}>
              <Checkbox
                size="xs"
                label={path}
                checked={weights.has(path)}
                onChange={(event) => setWeight(path, event.currentTarget.checked ? '1' : undefined)}
              />
              <Text size="xs" c="dimmed" truncate flex={1}>
                {preview.filter(Boolean).slice(0, 3).join(', ')}
              </Text>
              {weights.has(path) && (
                <TextInput
                  size="xs"
                  w="4.5rem"
                  aria-label={`Weight of ${path}`}
                  leftSection="×"
                  value={weights.get(path)}
                  error={toNumber(weights.get(path)) === undefined}
                  onChange={(event) => setWeight(path, event.currentTarget.value)}
                />
              )}
            </Group>
          ))}
          {numeric.length === 0 && <Text size="xs">No field of the first records holds a number.</Text>}
        </fieldset>
        <NativeSelect
          size="xs"
          label="Group by"
          description="Rollouts of one step that agree in this field share a baseline."
          data={[
            { value: '', label: "The format's own rule, or the prompt" },
            ...fields.filter(({ path }) => path).map(({ path }) => ({ value: path, label: path })),
          ]}
          value={group}
          onChange={(event) => setGroup(event.currentTarget.value)}
        />
        <Group>
          <Button size="xs" disabled={!valid} onClick={read}>
            Read with these fields
          </Button>
          {!valid && (
            <Text size="xs" c="var(--bad)">
              A weight must be a number.
            </Text>
          )}
        </Group>
      </Stack>
      <DataTable label="Preview" head={['Record', 'Group', ...weights.keys(), 'Reward']} rows={rows} />
    </div>
  );
}
