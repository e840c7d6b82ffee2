import { Button, Checkbox, SegmentedControl, SimpleGrid, Stack, Text } from '@mantine/core';
import { IconPlayerPlayFilled } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { refusalOf } from '../../../core/errors';
import { configure, differences, type Changes } from '../../../training/config/edit';
import { presetConfig } from '../../../training/presets';
import { Hint } from '../../components/blocks';
import { LinkButton } from '../../components/controls/buttons';
import { notify } from '../../shell/notices';
import { PresetSelect } from '../../components/settings/PresetSelect';
import { SettingField } from '../../components/settings/SettingField';
import { useLab } from '../../shell/currentRun/store';
import { OwnButton } from '../../components/own/OwnButton';
import { useIsAllowed } from '../../components/own/store';
import { plural } from '../../components/format';
import { usesOwn, variantsOf, type Plan } from './plan';
import { SeedsField } from '../../components/comparison/SeedsField';
import { planFor, startComparison, usePlan } from './store';
import { SweepEditor } from './SweepEditor';
import { VariantsEditor } from './VariantsEditor';

const MODES = [
  { value: 'variants', label: 'Variants' },
  { value: 'sweep', label: 'Sweep one setting' },
];

function startFromLab(): void {
  const { config, dataset } = useLab.getState().run;
  usePlan.setState(planFor(config));
  if (dataset)
    notify({ topic: 'settings', text: `Compare runs on the built-in tasks, not on ${dataset.name}.` });
}

export function PlanForm(): ReactNode {
  const plan = usePlan();
  const { base, mode, seeds } = plan;
  const changed = Object.keys(differences(presetConfig(base.preset, { seed: base.seed }), base)).length;
  const isAllowed = useIsAllowed(usesOwn(plan) ? base.credit.code : '');
  const refusal = isAllowed ? refusalOf(() => variantsOf(plan)) : 'Read the code, and agree to it first.';
  const change = (changes: Changes): string | undefined =>
    refusalOf(() => usePlan.setState({ base: configure(base, changes) }));
  const lengthField = (path: 'updates' | 'maxTokens'): ReactNode => (
    <SettingField path={path} value={base[path]} onChange={(value) => change({ [path]: value })} />
  );
  return (
    <Stack gap={10} mih="100%">
      <PresetSelect value={base.preset} onChange={(name) => usePlan.setState(planFor(presetConfig(name)))} />
      <Hint mt={-4}>
        {changed > 0 && `${plural(changed, 'setting')} changed. `}
        <LinkButton onClick={startFromLab}>Start from the Lab's settings</LinkButton>
      </Hint>
      <SegmentedControl
        aria-label="What to compare"
        data={MODES}
        value={mode}
        onChange={(value) => usePlan.setState({ mode: value as Plan['mode'] })}
      />
      {mode === 'variants' ? <VariantsEditor /> : <SweepEditor />}
      <SimpleGrid cols={2} spacing="xs">
        <SeedsField value={seeds} onChange={(count) => usePlan.setState({ seeds: count })} />
        {lengthField('updates')}
      </SimpleGrid>
      {lengthField('maxTokens')}
      {usesOwn(plan) && (
        <OwnButton code={base.credit.code} onChange={(code) => change({ 'credit.code': code })} />
      )}
      <Checkbox
        label="Give each variant its best learning rate"
        description="Tries a third of the rate, the rate itself and three times it, on two other seeds. That adds six runs per variant."
        checked={plan.tunes}
        onChange={(event) => usePlan.setState({ tunes: event.currentTarget.checked })}
      />
      {refusal && (
        <Text size="xs" c="var(--bad)" role="alert">
          {refusal}
        </Text>
      )}
      <Button
        pos="sticky"
        bottom={0}
        disabled={refusal !== undefined}
        leftSection={<IconPlayerPlayFilled size={16} />}
        onClick={startComparison}
      >
        Compare
      </Button>
    </Stack>
  );
}
