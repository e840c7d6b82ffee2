import { Alert, Anchor, Pagination, Stack, Text } from '@mantine/core';
import { lazy, useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { Chart } from '../../../components/charts/Chart';
import type { Series } from '../../../components/charts/series';
import { SAMPLES } from '../../../components/logs/samples';
import { useAnswer } from '../../../components/useAnswer';
import { SERIES } from '../../../components/colours';
import { DataTable } from '../../../components/DataTable';
import { Empty } from '../../../components/Empty';
import type { RecordedView, Reported } from '../format/views';
import { figuresOf, groupsOf, readReplies, shareOf, type Reply } from '../hackSample';

const SampleBehaviours = lazy(async () => ({
  default: (await import('../../../components/logs/SampleBehaviours')).SampleBehaviours,
}));

const GROUPS_OFFERED = 5;

async function fetchReplies(): Promise<Reply[]> {
  const response = await fetch(SAMPLES['reward-hack'].input.shipped);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return readReplies(new Uint8Array(await response.arrayBuffer()));
}

function Curves({ replies, withTruth }: { replies: Reply[]; withTruth: boolean }): ReactNode {
  const steps = [...new Set(replies.map(({ step }) => step))];
  const curve = (name: string, trait: 'passed' | 'correct', colour: string): Series => ({
    name,
    colour,
    points: steps.map((x) => ({
      x,
      y: shareOf(
        replies.filter(({ step }) => step === x),
        trait,
      ),
    })),
  });
  return (
    <Chart
      title={withTruth ? 'Passed by the grader, and really right' : 'Passed by the grader'}
      xLabel="Step"
      yLabel="Share of replies"
      xDomain={[steps[0], steps.at(-1)!]}
      yDomain={[0, 1]}
      height={16}
      series={[
        curve('Passed', 'passed', SERIES[0]),
        ...(withTruth ? [curve('Really right', 'correct', SERIES[1])] : []),
      ]}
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
}: {
  view: RecordedView;
  onReport?(reported: Reported): void;
}): ReactNode {
  const { value: replies, error } = useAnswer(fetchReplies, []);
  const report = useEffectEvent((all: Reply[]) => onReport?.(figuresOf(all)));
  useEffect(() => void (replies && report(replies)), [replies]);
  if (error)
    return (
      <Alert color="red" title="The recorded run could not be opened">
        {error} Reload the page to try again.
      </Alert>
    );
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
