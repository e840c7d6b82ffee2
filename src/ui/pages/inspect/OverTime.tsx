import { Box, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Totals } from '../../../logs/diagnose/facts';
import { MOST_POINTS } from '../../../logs/diagnose/splits';
import { Hint } from '../../components/blocks';
import { Chart } from '../../components/charts/Chart';
import type { ChartProps } from '../../components/charts/series';
import { Select } from '../../components/controls/Select';
import { narrow, useInspect } from './store';
import { useAnswer } from '../../components/useAnswer';
import type { Asked } from './useInspection';

interface TotalsChart extends Pick<ChartProps, 'title' | 'yLabel' | 'yDomain'> {
  lines: Record<string, keyof Totals>;
  /** Those whose changes are marked on it. */
  measures: string[];
}

const CHARTS: TotalsChart[] = [
  { title: 'Reward', yLabel: 'Mean reward', measures: ['reward'], lines: { Reward: 'reward' } },
  {
    title: 'Lost signal',
    yLabel: 'Share',
    measures: ['flat', 'truncated', 'unscored'],
    yDomain: [0, 1],
    lines: {
      'Flat groups': 'flatShare',
      'Rollouts cut short': 'truncatedShare',
      'Unscored rollouts': 'unscoredShare',
    },
  },
  {
    title: 'Mean advantage under A',
    yLabel: 'Per token',
    measures: [],
    yDomain: [0, 0],
    lines: { 'Mean advantage': 'meanAdvantage' },
  },
  {
    title: 'Length',
    yLabel: 'Tokens',
    measures: ['length'],
    yDomain: [0, 1],
    lines: { 'Mean length of a rollout': 'length' },
  },
];

/** It outlasts the tab. */
const useChoice = create<{ measure?: string; by?: string }>(() => ({}));

/** What every chart here shares: the chosen steps, the changes in its measures, and the ways to pick steps. */
function useSteps({ overview, insight }: Asked): (measures: string[]) => Pick<ChartProps, 'xLabel'> {
  const chosen = useInspect((state) => state.steps);
  const hasSteps = (overview.value?.steps.length ?? 0) > 1;
  const onRange = (from: number, to: number): void =>
    narrow({ steps: [from, to], ...(from === to && { tab: 'map' }) });
  return (measures) => {
    const changes = insight.value?.changes.filter(({ measure }) => measures.includes(measure));
    return {
      xLabel: 'Step',
      shades: chosen && [{ from: chosen[0], to: chosen[1], label: '' }],
      marks: [...new Set(changes?.map(({ step }) => step))].map((x) => ({ x, label: `${x}` })),
      onRange: hasSteps ? onRange : undefined,
    };
  };
}

function FieldChart({ asked }: { asked: Asked }): ReactNode {
  const { session, question, overview } = asked;
  const catalogue = overview.value?.catalogue ?? [];
  const numeric = catalogue.filter((named) => named.numeric && named.name !== 'step');
  const choice = useChoice();
  const measure =
    (numeric.find(({ name }) => name === choice.measure) ?? numeric.find(({ isLogged }) => isLogged))?.name ??
    'reward';
  const by = catalogue.find(({ name }) => name === choice.by)?.name;
  const { value } = useAnswer(
    async () => ({ measure, lines: await session.worker.api.series(question, measure, by) }),
    [session, question, measure, by],
  );
  return (
    <Chart
      {...useSteps(asked)([measure])}
      title="Any field"
      yLabel={value?.measure ?? measure}
      height={11}
      series={(value?.lines ?? []).map(({ name, points }) => ({
        name,
        points: points.map(({ step, value }) => ({ x: step, y: value })),
      }))}
      caption={
        by &&
        (overview.value?.steps.length ?? 0) > MOST_POINTS &&
        'Each point pools its step with the next few.'
      }
      controls={
        <>
          <Select
            maw="11rem"
            aria-label="Field to chart"
            options={numeric.map(({ name }) => name)}
            value={measure}
            onChange={(value) => useChoice.setState({ measure: value })}
          />
          <Select
            maw="11rem"
            aria-label="Split by"
            value={by ?? ''}
            options={[['', 'Not split'], ...catalogue.map(({ name }) => [name, `By ${name}`] as const)]}
            onChange={(value) => useChoice.setState({ by: value })}
          />
        </>
      }
    />
  );
}

export function OverTime({ asked }: { asked: Asked }): ReactNode {
  const steps = asked.overview.value?.steps ?? [];
  const sharedBy = useSteps(asked);
  const charts = (steps.length > 1 ? CHARTS : []).map(({ lines, measures, ...chart }) => (
    <Chart
      key={chart.title}
      {...chart}
      {...sharedBy(measures)}
      height={11}
      series={Object.entries(lines).map(([name, field]) => ({
        name,
        points: steps.map((totals) => ({ x: totals.step, y: totals[field] })),
      }))}
    />
  ));
  return (
    <Stack gap="xs">
      <Hint>
        {steps.length > 1
          ? 'Drag across a chart to keep to those steps, or click to open one. A dashed line marks a change.'
          : 'Open several steps of a run at once, such as its whole folder, to see them over time.'}
      </Hint>
      <Box className="chart-grid" style={{ '--least': '30rem' }}>
        {charts[0]}
        <FieldChart asked={asked} />
        {charts.slice(1)}
      </Box>
    </Stack>
  );
}
