import { Box, Code, Group, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { ONLY_MEANS, verdictOf, type MeansInsight } from '../../../logs/inspect/means';
import { Card, Hint } from '../../components/blocks';
import { Chart } from '../../components/charts/Chart';
import { SmallButton } from '../../components/controls/buttons';
import { plural } from '../../components/format';
import { SessionBar } from './SessionBar';
import { DEFAULT_SCORING } from '../../../logs/inspect/scoring';
import type { Session } from './store';

const FIRST_CHARTS = 6;
const MORE_CHARTS = 24;
const COLOURS = { problem: 'var(--bad)', warning: undefined, note: undefined };

/** A log that has only means by step: its changes, its curves, and how to get more. */
export function MeansView({ session, means }: { session: Session; means: MeansInsight }): ReactNode {
  const { curves, changes, findings, recipes } = means;
  const [shown, setShown] = useState(FIRST_CHARTS);
  return (
    <>
      <SessionBar session={session} question={{ side: DEFAULT_SCORING }} />
      <Card title="Diagnosis" label="Diagnosis" gap={4}>
        {findings.map(({ severity, title, detail }) => (
          <Text key={title} size="sm" className="wraps">
            <b style={{ color: COLOURS[severity] }}>{title}.</b> {detail}
          </Text>
        ))}
        {findings.length === 0 && <Text size="sm">{verdictOf(means)}</Text>}
        <Hint>{ONLY_MEANS} The lines for that are below the curves.</Hint>
      </Card>
      <Box className="chart-grid" style={{ '--least': '24rem' }}>
        {curves.slice(0, shown).map(({ name, points }) => (
          <Chart
            key={name}
            title={name}
            xLabel="Step"
            yLabel="Mean"
            height={10}
            marks={changes
              .filter(({ measure }) => measure === name)
              .map(({ step }) => ({ x: step, label: `${step}` }))}
            series={[{ name, points: points.map(([x, y]) => ({ x, y: Number.isFinite(y) ? y : null })) }]}
          />
        ))}
      </Box>
      {curves.length > shown && (
        <Group>
          <SmallButton onClick={() => setShown(shown + MORE_CHARTS)}>
            Show {plural(Math.min(MORE_CHARTS, curves.length - shown), 'more curve')}
          </SmallButton>
        </Group>
      )}
      <Card title="To see why, log the rollouts" label="Log the rollouts">
        {recipes.map(({ trainer, lines }) => (
          <div key={trainer}>
            <Hint mb={2}>{trainer}</Hint>
            <Code block tabIndex={0} bg="var(--inset)">
              {lines}
            </Code>
          </div>
        ))}
      </Card>
    </>
  );
}
