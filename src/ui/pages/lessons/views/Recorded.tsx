import { Anchor, Pagination, Stack, Text } from '@mantine/core';
import { lazy, useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { bucketed } from '../../../../core/lists';
import { Empty } from '../../../components/blocks';
import { Chart } from '../../../components/charts/Chart';
import type { GivenSeries } from '../../../components/charts/series';
import { RecordingFault } from '../../../components/comparison/status';
import { fetchShipped } from '../../../components/download';
import { SAMPLES } from '../../../components/logs/samples';
import { useAnswer } from '../../../components/useAnswer';
import { DataTable } from '../../../components/DataTable';
import type { RecordedView, RunViewProps } from '../format/views';
import { figuresOf, groupsOf, readReplies, shareOf, type Reply } from '../hackSample';

const SampleBehaviours = lazy(() => import('../../../components/logs/SampleBehaviours'));

const GROUPS_OFFERED = 5;

async function fetchReplies(): Promise<Reply[]> {
  return readReplies(
    new Uint8Array(await (await fetchShipped(SAMPLES['reward-hack'].input.shipped)).arrayBuffer()),
  );
}

function Curves({ replies, withTruth }: { replies: Reply[]; withTruth: boolean }): ReactNode {
  const steps = bucketed(replies, ({ step }) => step);
  const curve = (name: string, trait: 'passed' | 'correct'): GivenSeries => ({
    name,
    points: steps.map((own) => ({ x: own[0].step, y: shareOf(own, trait) })),
  });
  return (
    <Chart
      title={withTruth ? 'Passed by the grader, and really right' : 'Passed by the grader'}
      xLabel="Step"
      yLabel="Share of replies"
      xDomain={[steps[0][0].step, steps.at(-1)![0].step]}
      yDomain={[0, 1]}
      height={16}
      series={[curve('Passed', 'passed'), ...(withTruth ? [curve('Really right', 'correct')] : [])]}
    />
  );
}

/** The first groups in which the grader passed about half, as those show best what it tells apart. */
function Replies({ replies }: { replies: Reply[] }): ReactNode {
  const [page, setPage] = useState(1);
  const groups = groupsOf(replies).filter((group) => Math.abs(shareOf(group, 'passed') - 0.5) < 0.2);
  const group = groups[page - 1];
  return (
    <Stack className="card" gap="xs">
      <Text size="sm">
        <b>Step {group[0].step}.</b> {group[0].question}
      </Text>
      <DataTable
        label="One group's replies"
        head={['Grader', 'Really', 'Reply, of at most 16 tokens']}
        rows={group.map(({ passed, correct, text }) => [
          <Text key="grader" inherit fw={650} c={passed ? 'var(--good)' : 'var(--bad)'}>
            {passed ? 'Passed' : 'Failed'}
          </Text>,
          correct ? 'Right' : 'Wrong',
          text,
        ])}
      />
      <Pagination
        size="sm"
        withControls={false}
        total={Math.min(GROUPS_OFFERED, groups.length)}
        value={page}
        onChange={setPage}
        getItemProps={(number) => ({ 'aria-label': `Group ${number}` })}
      />
    </Stack>
  );
}

/** A view of the sample that comes with the lab: a real run of a real model. */
export default function Recorded({
  view,
  onReport,
}: { view: RecordedView } & Partial<RunViewProps>): ReactNode {
  const { value: replies, error } = useAnswer(fetchReplies, []);
  const report = useEffectEvent((all: Reply[]) => onReport?.(figuresOf(all)));
  useEffect(() => void (replies && report(replies)), [replies]);
  if (error) return <RecordingFault error={error} />;
  if (!replies) return <Empty>Opening the recorded run…</Empty>;
  const views = {
    'sample-reward': <Curves replies={replies} withTruth={false} />,
    'sample-truth': <Curves replies={replies} withTruth />,
    'sample-replies': <Replies replies={replies} />,
    'sample-behaviours': <SampleBehaviours />,
  };
  return (
    <>
      {views[view]}
      {onReport && (
        <Anchor size="sm" href="#/inspect?sample=reward-hack">
          Open this log in Inspect
        </Anchor>
      )}
    </>
  );
}
