import { Badge, Box, Flex, Group, Radio, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { LANGUAGE_POLICY } from '../../../../policies/language/model';
import type { Run } from '../../../../training/run';
import {
  CONTENDERS,
  isTrainedOn,
  TESTBED_ROLLOUTS,
  TESTBED_TASKS,
  TESTBEDS,
  type Contender,
  type Weights,
} from '../../../../experiments/transfer';
import { Empty, Hint } from '../../../components/blocks';
import { Chart } from '../../../components/charts/Chart';
import { useSaved } from '../kept';
import { NEUTRAL, SERIES } from '../../../components/colours';
import { DataTable } from '../../../components/DataTable';
import { JobBar } from '../../../components/jobs/JobBar';
import { fixed } from '../../../components/format';
import { Select } from '../../../components/controls/Select';
import { useTransfer } from './useTransfer';
import { useWeights } from './useWeights';

const LINES: Record<Contender, { colour: string; dashed?: boolean }> = {
  random: { colour: NEUTRAL, dashed: true },
  base: { colour: SERIES[3] },
  trained: { colour: SERIES[0] },
  emptyNote: { colour: SERIES[1], dashed: true },
};

interface TableProps {
  run: Run;
  weights: Weights;
  onStart(): void;
  children: ReactNode;
}

function TransferTable({ run: { config, checkpoint }, weights, onStart, children }: TableProps): ReactNode {
  const [tasks, setTasks] = useSaved('transfer tasks', TESTBED_TASKS);
  const [shownTitle, show] = useSaved('transfer testbed', '');
  const transfer = useTransfer(config, checkpoint!.base, weights, tasks);
  const { testbeds, contenders, rewards, done, count } = transfer;
  const shown = testbeds.find(({ title }) => title === shownTitle) ?? testbeds[0] ?? TESTBEDS[0];
  const start = (): void => {
    onStart();
    transfer.start();
  };

  const rows = testbeds.map((testbed) => [
    <Group key={testbed.title} gap="xs" wrap="nowrap">
      <Radio
        size="xs"
        name="testbed"
        label={testbed.title}
        checked={testbed === shown}
        onChange={() => show(testbed.title)}
      />
      {isTrainedOn(config, testbed) && (
        <Badge size="xs" variant="default" tt="none" flex="none">
          trained on
        </Badge>
      )}
    </Group>,
    ...contenders.map((contender) => {
      const values = rewards(testbed, contender);
      return (
        <Text key={contender} size="xs" fw={contender === 'trained' ? 600 : undefined}>
          {values ? `${fixed(values[0])} → ${fixed(values[tasks - 1])}` : '–'}
        </Text>
      );
    }),
  ]);
  const series = contenders.map((contender) => ({
    name: CONTENDERS[contender],
    ...LINES[contender],
    points: (rewards(shown, contender) ?? []).map((y, index) => ({ x: index + 1, y })),
  }));

  return (
    <Stack gap="sm">
      <JobBar job={transfer} action="Evaluate" disabled={done === count} onStart={start}>
        {children}
        <Select label="Tasks in a sequence" options={[4, 8]} value={tasks} onChange={setTasks} />
      </JobBar>
      {weights.update < checkpoint!.update && (
        <Hint>These are not the newest weights: the run is at update {checkpoint!.update}.</Hint>
      )}
      <Flex wrap="wrap" gap="sm">
        <Box flex="3 1 36rem" miw={0} style={{ whiteSpace: 'nowrap' }}>
          <DataTable
            stacks
            label="Transfer"
            head={[`Reward on task 1 → ${tasks}`, ...contenders.map((contender) => CONTENDERS[contender])]}
            rows={rows}
          />
        </Box>
        <Chart
          flex="2 1 20rem"
          title={`Reward by task: ${shown.title}`}
          xLabel="Task"
          yLabel="Mean reward"
          xDomain={[1, tasks]}
          yDomain={[0, 1]}
          empty="Press Evaluate to play these weights on other tasks, then pick a row."
          series={series}
        />
      </Flex>
      <Hint>
        Each cell is {TESTBED_ROLLOUTS} freshly drawn sequences. A Ralph loop repeats one task, with only the
        note carried.{' '}
        {config.policy.kind === LANGUAGE_POLICY
          ? 'Only tasks that the base model has words for are listed. It was pre-trained on both environments, but they share no features or labels: what RL on one does for the other passes through the weights alone.'
          : 'Transfer here runs through shared features: all three environments describe an action in the same terms, such as “the note says it helps”, so the network never has to read a new domain as an LLM would.'}
      </Hint>
    </Stack>
  );
}

export default function EvaluatePanel({ run }: { run: Run }): ReactNode {
  const { weights, field, hold } = useWeights(run, 'transfer');
  if (!weights || !run.checkpoint)
    return <Empty>Press Train, then try the policy on harder tasks and other domains.</Empty>;
  return (
    <TransferTable run={run} weights={weights} onStart={hold}>
      {field}
    </TransferTable>
  );
}
