import { Button, Group, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Behaviour } from '../../../logs/diagnose/behaviours/reinforced';
import type { Told, ToldInsight } from '../../../workers/logAnswers';
import { Chart } from '../charts/Chart';
import { NEGATIVE, POSITIVE, SERIES } from '../colours';
import { Empty } from '../Empty';
import { percent, signed, whole } from '../format';
import { SmallButton } from '../controls/buttons';
import classes from './Behaviours.module.css';
import type { Answer } from '../useAnswer';

function Curves({ behaviour: { curve, advantage } }: { behaviour: Told<Behaviour> }): ReactNode {
  if (curve.length < 2) return null;
  const [xDomain, yDomain]: [number, number][] = [
    [curve[0].step, curve.at(-1)!.step],
    [0, 0],
  ];
  const shared = { xLabel: 'Step', height: 8, xDomain, yDomain };
  return (
    <>
      <Chart
        {...shared}
        title="How common it is"
        yLabel="Share of rollouts"
        series={[
          {
            name: 'Share',
            colour: SERIES[0],
            points: curve.map(({ step, share }) => ({ x: step, y: share })),
          },
        ]}
      />
      <Chart
        {...shared}
        title="Its advantage within groups"
        yLabel="Mean advantage"
        empty="No group has rollouts both with it and without it."
        series={[
          {
            name: 'Advantage',
            kind: 'dots',
            colour: advantage < 0 ? NEGATIVE : POSITIVE,
            points: curve.flatMap((point) =>
              point.advantage === null ? [] : { x: point.step, y: point.advantage },
            ),
          },
        ]}
      />
    </>
  );
}

interface Props {
  insight: Answer<ToldInsight>;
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
    <div className={classes.layout} aria-busy={insight.pending}>
      <section className="card">
        <table className={`numeric ${classes.table}`} aria-label="Behaviours">
          <thead>
            <tr>
              <th>A rollout that…</th>
              <th>Share, early → late</th>
              <th>Advantage</th>
            </tr>
          </thead>
          <tbody>
            {all.map((one) => (
              <tr key={one.id} data-chosen={one === chosen || undefined} onClick={() => choose(one.id)}>
                <th scope="row">
                  <button aria-pressed={one === chosen}>{one.behaviour}</button>
                </th>
                <td>{(one.trend ?? [one.share]).map(percent).join(' → ')}</td>
                <td>
                  <i style={{ background: one.advantage < 0 ? NEGATIVE : POSITIVE }} />
                  {signed(one.advantage)} <small>{one.interval.map((end) => signed(end)).join(' to ')}</small>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        <Text size="xs" c="dimmed" mt="xs">
          {insight.pending && <b>These are being worked out again. </b>}
          This is association, not cause. A rollout is held against its own group, and the intervals allow for
          how many behaviours were searched.
          {sampled < among && ` The figures are from ${whole(sampled)} of ${whole(among)} groups.`}
        </Text>
      </section>
      <Stack gap="xs" miw={0}>
        <section className="card" aria-label="The chosen behaviour">
          <Group gap="xs">
            <Text component="h3" size="sm" fw={600} mr="auto" style={{ overflowWrap: 'anywhere' }}>
              A rollout that {chosen.behaviour}
            </Text>
            <Button size="xs" disabled={chosen.count === 0} onClick={() => onRead(chosen.id)}>
              Read examples
            </Button>
            {onFilter && chosen !== searched && (
              <SmallButton onClick={() => onFilter(chosen.filter)}>Filter by it</SmallButton>
            )}
          </Group>
          {chosen.also.length > 0 && (
            <Text size="xs" c="dimmed" mt={4}>
              Much the same rollouts: {chosen.also.join('; ')}.
            </Text>
          )}
        </section>
        <Curves behaviour={chosen} />
      </Stack>
    </div>
  );
}
