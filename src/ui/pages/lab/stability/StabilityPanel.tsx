import { Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { refusalOf } from '../../../../core/errors';
import type { SettingValue } from '../../../../core/settings';
import { withMargin } from '../../../../core/format';
import { interval } from '../../../../core/statistics';
import type { Changes } from '../../../../training/config/edit';
import {
  GRADIENT_ESTIMATORS,
  STABILITY_FIGURES,
  stabilityConfig,
  STALE_SAMPLES,
  type GradientEstimator,
} from '../../../../experiments/stability';
import { MEAN_ADVANTAGE, REWARD } from '../../../../experiments/measures';
import { Hint } from '../../../components/blocks';
import { MeasureChart } from '../../../components/comparison/MeasureChart';
import { firstSeeds } from '../../../components/comparison/runVariants';
import { createExperiment } from '../../../components/comparison/experiment';
import { ExperimentProgress } from '../../../components/comparison/status';
import { SettingField } from '../../../components/settings/SettingField';
import { DataTable } from '../../../components/DataTable';
import { Select } from '../../../components/controls/Select';

const NAMES = Object.keys(GRADIENT_ESTIMATORS) as GradientEstimator[];

const useExperiment = createExperiment();
const useForm = create<{ changes: Changes; seeds: number }>(() => ({ changes: STALE_SAMPLES, seeds: 1 }));

function change(path: string, value: SettingValue): string | undefined {
  const changes = { ...useForm.getState().changes, [path]: value };
  return refusalOf(() => {
    stabilityConfig('adaptive', changes);
    useForm.setState({ changes });
  });
}

export default function StabilityPanel(): ReactNode {
  const experiment = useExperiment();
  const { changes, seeds } = useForm();
  const start = (): void =>
    experiment.start(
      NAMES.map((name) => ({
        label: GRADIENT_ESTIMATORS[name].title,
        config: stabilityConfig(name, changes),
      })),
      firstSeeds(seeds),
    );
  // GRPO and REC start out the same, so dashes let the one beneath show.
  const chart = { experiment, dashed: 1, empty: 'Press “Train all three”.' };
  const rows = NAMES.map((name, index) => {
    const finished = experiment.results[index]?.filter((run) => run.after) ?? [];
    const figures = Object.values(STABILITY_FIGURES).map((figure) =>
      finished.length > 0 ? withMargin(interval(finished.map(figure)), 3) : '–',
    );
    return [GRADIENT_ESTIMATORS[name].title, GRADIENT_ESTIMATORS[name].weight, ...figures];
  });

  return (
    <Stack gap="sm">
      <Text size="sm" maw="56rem">
        CoD's ablation: three gradient estimators train on Alchemy with the same credit and stale samples.
        Failures there run longer than successes, so the mean advantage per token is negative. The paper finds
        adaptive reweighting, which takes that bias out, the steadiest.
      </Text>
      <Group align="start" gap="sm">
        {Object.entries(changes).map(([path, value]) => (
          <div key={path} style={{ flex: '1 1 9rem' }}>
            <SettingField path={path} value={value} scope={changes} onChange={(next) => change(path, next)} />
          </div>
        ))}
        <Group align="end" gap="sm">
          <Select
            label="Seeds"
            options={[1, 3, 5]}
            value={seeds}
            onChange={(value) => useForm.setState({ seeds: value })}
          />
          <Button size="xs" onClick={start}>
            Train all three
          </Button>
        </Group>
      </Group>
      <ExperimentProgress experiment={experiment} />
      <div className="chart-grid">
        <MeasureChart
          {...chart}
          measure={MEAN_ADVANTAGE}
          title="Mean advantage by estimator"
          yLabel="Per token"
          yDomain={[0, 0]}
          caption="As the loss sees it, after any reweighting."
        />
        <MeasureChart {...chart} measure={REWARD} title="Reward by estimator" yDomain={[0, 1]} />
      </div>
      <DataTable
        stacks
        label="Stability"
        head={['Estimator', 'Weight on ∇log π', ...Object.keys(STABILITY_FIGURES)]}
        rows={rows}
      />
      <Hint>
        A is the advantage, ρ the ratio to the policy that played, M the one-sided clip mask, and T the scale
        in exp(A/T) that balances the batch.
      </Hint>
    </Stack>
  );
}
