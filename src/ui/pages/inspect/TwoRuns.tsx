import { Group, Stack, Text } from '@mantine/core';
import { useMemo, useState, type ReactNode } from 'react';
import type { GroupRow } from '../../../logs/inspect/rows';
import { inSteps } from '../../../logs/diagnose/finding';
import { sharedSteps, sharedTasks } from '../../../logs/inspect/tasks';
import { bucketed } from '../../../core/lists';
import { mean } from '../../../core/math';
import { interval } from '../../../core/statistics';
import { Empty } from '../../components/blocks';
import { Chart } from '../../components/charts/Chart';
import type { Point } from '../../components/charts/series';
import { DataTable } from '../../components/DataTable';
import { fixed, plural, signed, withMargin } from '../../components/format';
import { SmallButton } from '../../components/controls/buttons';
import { pick } from './files';
import { GroupReader } from '../../components/logs/GroupReader';
import { closeOther } from './opening';
import { nativeScoring, useInspect, type Session } from './store';
import { useAnswer } from '../../components/useAnswer';
import type { Asked } from './useInspection';

const NAMES = ['Run 1', 'Run 2'];
const LISTED = 8;

function rewardByStep(rows: GroupRow[]): Point[] {
  return bucketed(
    rows.filter(({ step }) => step !== undefined),
    ({ step }) => step,
  )
    .map((own) => ({ x: own[0].step!, y: mean(own.map(({ reward }) => reward!)) }))
    .sort((a, b) => a.x - b.x);
}

interface GroupProps extends Pick<Asked, 'session' | 'question'> {
  title: string;
  group: string;
}

function LastGroup({ title, session, question, group }: GroupProps): ReactNode {
  const { value } = useAnswer(
    () => session.worker.api.score(question, group, [question.side]),
    [session, question, group],
  );
  return value && <GroupReader title={title} scored={value[0]} />;
}

function Pair({ other, asked }: { other: Session; asked: Asked }): ReactNode {
  const { question, overview } = asked;
  // The edits are of the first run alone, and so are its logged advantages.
  const theirQuestion = useMemo(
    () => ({
      ...question,
      edits: {},
      side: question.side === 'logged' ? nativeScoring(other) : question.side,
    }),
    [question, other],
  );
  const theirs = useAnswer(() => other.worker.api.overview(theirQuestion), [other, theirQuestion]);
  const { tasks, steps } = useMemo(() => {
    const [own, others] = [overview.value?.rows ?? [], theirs.value?.rows ?? []];
    return { tasks: sharedTasks(own, others), steps: sharedSteps(own, others) };
  }, [overview.value, theirs.value]);
  const [task, setTask] = useState<string>();
  if (theirs.error) return <Empty>Run 2 cannot be shown. {theirs.error}</Empty>;
  if (!theirs.value) return <Empty>Scoring run 2…</Empty>;
  if (tasks.length === 0)
    return (
      <Empty>
        The runs have no scored task in common {steps ? inSteps(steps) : 'here'}. A task is known by its id in
        the log, or else by its prompt. Clear the filter, or pick the same group field for both.
      </Empty>
    );
  const chosen = tasks.find((one) => one.task === task) ?? tasks[0];
  return (
    <>
      <div className="chart-grid">
        <Chart
          title="Reward on the shared tasks"
          xLabel="Step"
          yLabel="Mean reward"
          empty="These logs have no steps."
          series={NAMES.map((name, run) => ({
            name,
            points: rewardByStep(tasks.flatMap(({ groups }) => groups[run])),
          }))}
          caption={`Run 2 minus run 1, over ${plural(tasks.length, 'shared task')}${steps ? ` ${inSteps(steps)}, which both runs cover` : ''}: ${withMargin(interval(tasks.map(({ difference }) => difference)), 3, signed)}. The 95% interval is over tasks, not over seeds.`}
        />
        <section className="card">
          <DataTable
            label="Tasks that differ most"
            head={['Tasks that differ most', ...NAMES, 'Difference']}
            chosen={tasks.indexOf(chosen)}
            onChoose={(row) => setTask(tasks[row].task)}
            rows={tasks.slice(0, LISTED).map((one) => [
              <Text key="task" span inherit lineClamp={1}>
                {one.task}
              </Text>,
              ...one.rewards.map((reward) => fixed(reward)),
              signed(one.difference),
            ])}
          />
        </section>
      </div>
      <div className="chart-grid">
        {[asked.session, other].map((session, run) => {
          const { key } = chosen.groups[run].at(-1)!;
          const own = { session, question: run === 0 ? question : theirQuestion };
          return <LastGroup key={`${session.id} ${key}`} title={NAMES[run]} group={key} {...own} />;
        })}
      </div>
    </>
  );
}

/** The open run beside a second one, on the tasks that both have. */
export function TwoRuns({ asked }: { asked: Asked }): ReactNode {
  const other = useInspect((state) => state.other);
  return (
    <Stack gap="xs">
      <Group gap="xs" className="card">
        <Text size="sm" mr="auto" className="wraps">
          {other
            ? `Run 1 is “${asked.session.name}”, and run 2 is “${other.name}”.`
            : 'Open a second run, to see both on the tasks that they share.'}
        </Text>
        <SmallButton onClick={() => pick('files', true)}>Choose run 2's files</SmallButton>
        <SmallButton onClick={() => pick('folder', true)}>Choose run 2's folder</SmallButton>
        {other && <SmallButton onClick={closeOther}>Close run 2</SmallButton>}
      </Group>
      {other && <Pair key={other.id} other={other} asked={asked} />}
    </Stack>
  );
}
