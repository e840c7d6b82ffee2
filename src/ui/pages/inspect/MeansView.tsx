import { Code, Group, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { ONLY_MEANS, verdictOf, type MeansInsight } from '../../../logs/inspect/means';
import { Chart } from '../../components/charts/Chart';
import { SERIES } from '../../components/colours';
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
      <section className="card" aria-label="Diagnosis">
        <h2 className="card-title">Diagnosis</h2>
        <Stack gap={4} mt={6}>
          {findings.map(({ severity, title, detail }) => (
            <Text key={title} size="sm" style={{ overflowWrap: 'anywhere' }}>
              <b style={{ color: COLOURS[severity] }}>{title}.</b> {detail}
            </Text>
          ))}
          {findings.length === 0 && <Text size="sm">{verdictOf(means)}</Text>}
          <Text size="xs" c="dimmed">
            {ONLY_MEANS} The lines for that are below the curves.
          </Text>
        </Stack>
      </section>
      <div
        className="chart-grid"
        style={{ gridTemplateColumns: 'repeat(auto-fit, minmax(min(100%, 24rem), 1fr))' }}
      >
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
            series={[
              {
                name,
                colour: SERIES[0],
                points: points.map(([x, y]) => ({ x, y: Number.isFinite(y) ? y : null })),
              },
            ]}
          />
        ))}
      </div>
      {curves.length > shown && (
        <Group>
          <SmallButton onClick={() => setShown(shown + MORE_CHARTS)}>
            Show {plural(Math.min(MORE_CHARTS, curves.length - shown), 'more curve')}
          </SmallButton>
        </Group>
      )}
      <section className="card" aria-label="Log the rollouts">
        <h2 className="card-title">To see why, log the rollouts</h2>
        {recipes.map(({ trainer, lines }) => (
          <div key={trainer}>
            <Text size="xs" c="dimmed" mt="xs" mb={2}>
              {trainer}
            </Text>
            <Code block tabIndex={0} bg="var(--inset)">
              {lines}
            </Code>
          </div>
        ))}
      </section>
    </>
  );
}
