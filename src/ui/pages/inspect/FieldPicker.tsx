import { Button, Checkbox, Fieldset, Group, Stack, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { range } from '../../../core/math';
import type { Field } from '../../../logs/read/fields';
import type { Columns } from '../../../logs/read/format';
import { toNumber, totalOf, weightedScore } from '../../../logs/read/values';
import type { LogSource } from '../../../workers/logSources';
import type { Input } from '../../../workers/roles/inspect';
import { Hint } from '../../components/blocks';
import { DataTable } from '../../components/DataTable';
import { fixed } from '../../components/format';
import { Select } from '../../components/controls/Select';
import { openInput } from './opening';

export const isLog = (input: Input): input is LogSource & { columns?: Columns } =>
  !('run' in input || 'lake' in input);

/** The reader's advice names the command line's flags too, which mean nothing here. */
export const withoutFlags = (text: string): string => text.replace(/ \(--[^)]*\)/g, '');

interface Props {
  name: string;
  input: LogSource & { columns?: Columns };
  fields: Field[];
  columns: Columns;
  isOther?: boolean;
  onRead?(): void;
}

/** Picks the fields that hold the reward and the group, shows what that makes of the first records, and reads again. */
export function FieldPicker({ name, input, fields, columns, isOther, onRead }: Props): ReactNode {
  const byPath = new Map(fields.map((field) => [field.path, field]));
  const known = Object.entries(columns.reward ?? {}).filter(([path]) => byPath.has(path));
  const [weights, setWeights] = useState(new Map(known.map(([path, weight]) => [path, `${weight}`])));
  // Only what the user chose, so that the reader's own guesses are still stated.
  const [group, setGroup] = useState(input.columns?.group ?? '');
  const [rest, setRest] = useState<Columns>(input.columns ?? {});
  const paths = fields.flatMap(({ path }) => path || []);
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
    const score = weightedScore(terms.map(([path, weight]) => [path, valueOf(path), weight ?? NaN]));
    const reward =
      terms.length === 0 ? '–' : typeof score === 'string' ? 'unscored' : fixed(totalOf(score), 3);
    return [
      record + 1,
      byPath.has(group || columns.group!) ? valueOf(group || columns.group!) : '–',
      ...terms.map(([path]) => valueOf(path)),
      <b key="reward">{reward}</b>,
    ];
  });
  const read = (): void => {
    const reward = Object.fromEntries(terms) as Record<string, number>;
    onRead?.();
    const chosen = Object.entries({ ...rest, group, reward: terms.length > 0 && reward }).filter(
      ([, value]) => value,
    );
    openInput(name, { ...input, columns: Object.fromEntries(chosen) }, { isOther });
  };

  return (
    <div className="chart-grid">
      <Stack gap="sm">
        <Fieldset variant="unstyled" className="scrolls" mah="17rem" flex="none" m={0}>
          <Text component="legend" size="xs" fw={600} p={0}>
            Reward: the sum of these fields, each times its weight
          </Text>
          {numeric.map(({ path, preview }) => (
            <Group key={path} gap="xs" wrap="nowrap" mih={30}>
              <Checkbox
                label={path}
                checked={weights.has(path)}
                onChange={(event) => setWeight(path, event.currentTarget.checked ? '1' : undefined)}
              />
              <Hint truncate flex={1}>
                {preview.filter(Boolean).slice(0, 3).join(', ')}
              </Hint>
              {weights.has(path) && (
                <TextInput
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
        </Fieldset>
        <Select
          label="Group by"
          description="Rollouts of one step that agree in this field share a baseline."
          options={[['', "The format's own rule, or a usual name"], ['none', 'The prompt'], ...paths]}
          value={group}
          onChange={setGroup}
        />
        <Group gap="xs" grow>
          <Select
            label="Join rows into one rollout by"
            options={[['', 'The usual id fields'], ['none', 'Never join rows'], ...paths]}
            value={rest.rollout ?? ''}
            onChange={(value) => setRest({ ...rest, rollout: value })}
          />
          <Select
            label="The rewards of joined rows"
            options={[
              ['', 'Guess from the log'],
              ['sum', 'Add up'],
              ['last', 'The last one counts'],
            ]}
            value={rest.rowRewards ?? ''}
            onChange={(value) => setRest({ ...rest, rowRewards: value as Columns['rowRewards'] })}
          />
        </Group>
        <Checkbox
          label="Never split a completion into turns"
          checked={rest.oneTurn ?? false}
          onChange={(event) => setRest({ ...rest, oneTurn: event.currentTarget.checked })}
        />
        <Checkbox
          label="Count the reward that was logged for a rollout that ended in an error"
          checked={rest.keepErrors ?? false}
          onChange={(event) => setRest({ ...rest, keepErrors: event.currentTarget.checked })}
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
