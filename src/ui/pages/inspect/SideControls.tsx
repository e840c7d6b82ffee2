import { ActionIcon, Badge, Group, Popover, Stack, Switch } from '@mantine/core';
import { IconAdjustmentsHorizontal } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ZodType } from 'zod';
import type { Estimator } from '../../../algorithms/advantages/estimator';
import { OWN } from '../../../algorithms/advantages/methods/own';
import { creditOptions, ESTIMATORS } from '../../../algorithms/advantages/options';
import { truncationOptions } from '../../../algorithms/truncation/registry';
import { mapValues } from '../../../core/lists';
import type { SettingValue } from '../../../core/settings';
import { DEFAULT_SCORING, type Scoring, type Side } from '../../../logs/inspect/scoring';
import { withChanges } from '../../../training/config/edit';
import { defaultConfig, type Config } from '../../../training/config/schema';
import { Hint } from '../../components/blocks';
import { Select } from '../../components/controls/Select';
import { OwnButton } from '../../components/own/OwnButton';
import { choosing } from '../../components/own/store';
import { SchemaField } from '../../components/settings/SettingField';
import { nativeScoring, setSide, type Session } from './store';

export const SIDE_NAMES = ['A', 'B'];

const SCHEMAS = { credit: creditOptions, truncation: truncationOptions };
const RULES = { none: 'No cuts', t3: 'T3 cuts', redundancy: 'Redundancy cuts', random: 'Random cuts' };

/** The settings that each rule reads. */
const RULE_SETTINGS: Record<string, string[]> = {
  t3: ['truncation.window', 'truncation.counting'],
  redundancy: ['truncation.similarity'],
  random: ['truncation.probability'],
};

export function sideTitle(side: Side, { setup }: Session): string {
  if (side !== 'logged') return ESTIMATORS[side.credit.estimator].title;
  return setup ? `As trained (${ESTIMATORS[setup.config.credit.estimator].title})` : 'As logged';
}

function Settings({ index, scoring }: { index: number; scoring: Scoring }): ReactNode {
  const { credit, truncation, keepReward } = scoring;
  const paths = [
    ...Object.keys(ESTIMATORS[credit.estimator].options)
      .filter((key) => key !== 'code' && key !== 'forks')
      .map((key) => `credit.${key}`),
    'credit.whiten',
    'credit.reweight',
    ...(RULE_SETTINGS[truncation.rule] ?? []),
  ];
  return (
    <Stack gap="xs">
      {paths.map((path) => {
        const [section, key] = path.split('.') as [keyof typeof SCHEMAS, string];
        return (
          <SchemaField
            key={path}
            schema={SCHEMAS[section].shape[key] as ZodType}
            value={(scoring[section] as Record<string, SettingValue>)[key]}
            onChange={(value) =>
              setSide(index, { ...scoring, [section]: { ...scoring[section], [key]: value } })
            }
          />
        );
      })}
      <Switch
        label="Keep the reward after a cut"
        description="A recording cannot give a forced answer. Off, what came after a cut is lost; on, it moves to the last turn kept."
        checked={keepReward}
        onChange={(event) => setSide(index, { ...scoring, keepReward: event.currentTarget.checked })}
      />
      <Hint>Whitening and reweighting take the groups of one step that are open here as the batch.</Hint>
    </Stack>
  );
}

interface Props {
  session: Session;
  index: number;
  /** Undefined while the second side is off. */
  side?: Side;
  /** The other side, from which a new scoring starts. */
  other?: Side;
}

/** Chooses how one side scores the rollouts. */
export function SideControls({ session, index, side, other }: Props): ReactNode {
  const { has } = session;
  const name = SIDE_NAMES[index];
  const scoring = side === 'logged' ? undefined : side;
  const offersLogged = session.has.logged && (index > 0 || session.setup || side === 'logged');
  const lackOf = ({ needs }: Estimator): string => {
    if ((needs.includes('forks') && !has.forks) || (needs.includes('truth') && !has.truth))
      return ' (needs forks)';
    return needs.includes('critic') && !has.values ? ' (no critic)' : '';
  };
  const choices = {
    ...(index > 0 && { '': side ? 'Nothing' : 'Compare with…' }),
    ...(offersLogged && { logged: sideTitle('logged', session) }),
    ...mapValues(ESTIMATORS, (one) => ({ title: one.title + lackOf(one), disabled: lackOf(one) !== '' })),
  };
  const rules = has.signals ? RULES : { ...RULES, t3: { title: `${RULES.t3} (no signals)`, disabled: true } };
  const choose = (value: string): void => {
    if (value === '' || value === 'logged') return setSide(index, value || undefined);
    const base = scoring ?? (typeof other === 'object' ? other : nativeScoring(session));
    const around = ({ credit }: Scoring): Config => defaultConfig({ credit });
    // A run's own estimator comes with it.
    const code = base.credit.code || (session.setup?.config.credit.code ?? '');
    const config = around({ ...base, credit: { ...base.credit, code } });
    setSide(index, {
      ...base,
      credit: withChanges(config, choosing(value, config, around(DEFAULT_SCORING))).credit,
    });
  };
  const changeCode = (code: string): string | undefined => {
    const { data, error } = creditOptions.safeParse({ ...scoring!.credit, code });
    if (error) return `Your estimator ${error.issues[0].message}.`;
    setSide(index, { ...scoring!, credit: data });
  };
  const guessesStates =
    scoring && ESTIMATORS[scoring.credit.estimator].needs.includes('states') && !has.states;

  return (
    <>
      <Group gap={6} mb={6} wrap="nowrap">
        <Badge color="var(--mantine-color-text)" c="var(--surface)" bdrs="sm" circle flex="none">
          {name}
        </Badge>
        <Select<string>
          aria-label={`Credit ${name}`}
          options={choices}
          value={side === 'logged' ? side : (side?.credit.estimator ?? '')}
          onChange={choose}
        />
        {scoring && (
          <>
            <Select
              aria-label={`Truncation ${name}`}
              options={rules}
              value={scoring.truncation.rule}
              onChange={(rule) => setSide(index, { ...scoring, truncation: { ...scoring.truncation, rule } })}
            />
            <Popover width={290} position="bottom-end" shadow="md" trapFocus returnFocus>
              <Popover.Target>
                <ActionIcon variant="default" size={30} aria-label={`Settings of ${name}`}>
                  <IconAdjustmentsHorizontal size={16} />
                </ActionIcon>
              </Popover.Target>
              <Popover.Dropdown>
                <Settings index={index} scoring={scoring} />
              </Popover.Dropdown>
            </Popover>
          </>
        )}
      </Group>
      {scoring?.credit.estimator === OWN && (
        <Group mb={6}>
          <OwnButton code={scoring.credit.code} onChange={changeCode} />
        </Group>
      )}
      {guessesStates && (
        <Hint mb={6}>
          This log has no state keys, so each turn's observation stands for its state. One that prints the
          turn's number never recurs on another turn.
        </Hint>
      )}
    </>
  );
}
