import { Box, Button, Group, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Behaviour } from '../../../logs/diagnose/behaviours/reinforced';
import type { Told, ToldInsight } from '../../../workers/logAnswers';
import { Empty, Hint, Swatch } from '../blocks';
import { Chart } from '../charts/Chart';
import { NEGATIVE, POSITIVE } from '../colours';
import { DataTable } from '../DataTable';
import { percent, signed, whole } from '../format';
import { SmallButton } from '../controls/buttons';
import type { Answer } from '../useAnswer';

function Curves({ behaviour: { curve, advantage } }: { behaviour: Told<Behaviour> }): ReactNode {
  if (curve.length < 2) return null;
  const shared = { xLabel: 'Step', height: 8, xDomain: [curve[0].step, curve.at(-1)!.step], yDomain: [0, 0] };
  const shares = curve.map(({ step, share }) => ({ x: step, y: share }));
  const points = curve.map(({ step, advantage: y }) => ({ x: step, y })).filter(({ y }) => y !== null);
  return (
    <>
      <Chart
        {...shared}
        title="How common it is"
        yLabel="Share of rollouts"
        series={[{ name: 'Share', points: shares }]}
      />
      <Chart
        {...shared}
        title="Its advantage within groups"
        yLabel="Mean advantage"
        empty="No group has rollouts both with it and without it."
        series={[{ name: 'Advantage', kind: 'dots', colour: advantage < 0 ? NEGATIVE : POSITIVE, points }]}
      />
    </>
  );
}

interface Props {
  insight: Answer<ToldInsight | undefined>;
  onRead(id: string): void;
  onFilter?(filter: string): void;
}

/** What goes with a higher or lower advantage, most worth a look first, and the chosen one over the steps. */
export function Behaviours({ insight, onRead, onFilter }: Props): ReactNode {
  const [id, choose] = useState<string>();
  const searched = insight.value?.searched;
  const mined = (insight.value?.behaviours ?? []).filter((one) => one.id !== searched?.id);
  const all = searched ? [searched, ...mined] : mined;
  const chosen = all.find((one) => one.id === id) ?? all[0];
  if (!chosen)
    return (
      <Empty>
        {insight.pending
          ? 'Reading the transcripts…'
          : (insight.error ??
            'No tool, phrase or reply goes clearly with a higher or lower advantage. To test one of your own, type it in the filter.')}
      </Empty>
    );
  const [sampled, among] = insight.value?.sampled ?? [0, 0];
  return (
    <Box
      className="chart-grid"
      style={{ '--least': '26rem', alignItems: 'start' }}
      aria-busy={insight.pending}
    >
      <section className="card">
        <DataTable
          label="Behaviours"
          head={['A rollout that…', 'Share, early → late', 'Advantage']}
          chosen={all.indexOf(chosen)}
          onChoose={(row) => choose(all[row].id)}
          rows={all.map((one) => [
            one.behaviour,
            <Text key="share" span inherit textWrap="nowrap">
              {(one.trend ?? [one.share]).map(percent).join(' → ')}
            </Text>,
            <>
              <Swatch colour={one.advantage < 0 ? NEGATIVE : POSITIVE}>{signed(one.advantage)}</Swatch>{' '}
              <Hint span textWrap="nowrap">
                {one.interval.map((end) => signed(end)).join(' to ')}
              </Hint>
            </>,
          ])}
        />
        <Hint mt="xs">
          {insight.pending && <b>These are being worked out again. </b>}
          This is association, not cause. A rollout is held against its own group, and the intervals allow for
          how many behaviours were searched.
          {sampled < among && ` The figures are from ${whole(sampled)} of ${whole(among)} groups.`}
        </Hint>
      </section>
      <Stack gap="xs" miw={0}>
        <section className="card" aria-label="The chosen behaviour">
          <Group gap="xs">
            <Text component="h3" size="sm" fw={600} mr="auto" className="wraps">
              A rollout that {chosen.behaviour}
            </Text>
            <Button size="xs" disabled={chosen.count === 0} onClick={() => onRead(chosen.id)}>
              Read examples
            </Button>
            {onFilter && chosen !== searched && (
              <SmallButton onClick={() => onFilter(chosen.filter)}>Filter by it</SmallButton>
            )}
          </Group>
          {chosen.also.length > 0 && <Hint mt={4}>Much the same rollouts: {chosen.also.join('; ')}.</Hint>}
        </section>
        <Curves behaviour={chosen} />
      </Stack>
    </Box>
  );
}
