import { Code, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Run } from '../../../../training/run';
import { Empty } from '../../../components/blocks';
import { Copyable } from '../../../components/controls/Copyable';
import { HistoryChart } from '../charts/HistoryChart';

export default function AdapterPanel({ run }: { run: Run }): ReactNode {
  const { state, update } = run.adapter!;
  return (
    <div className="chart-grid">
      <HistoryChart
        run={run}
        title="Sampler against learner"
        yLabel="Nats a token"
        caption="The mean gap between their log-probabilities, with the same weights. A large one makes the update off-policy."
        empty="Press Train."
        lines={[{ name: 'Mean absolute gap', read: ({ optimisation }) => optimisation?.samplerGap }]}
      />
      {state ? (
        <Stack gap="xs">
          <Copyable label={`The server's saved state, after update ${update}`} value={state} />
          <Text size="sm">
            The run holds this name, and the server holds the weights. To get them in PEFT's format, download
            the run from <b>Runs</b>, and give the same server to:
          </Text>
          <Code block style={{ whiteSpace: 'pre-wrap' }}>
            credit-lab train --resume RUN.json --updates {update} --base-url URL --adapter FOLDER
          </Code>
        </Stack>
      ) : (
        <Empty>After each update the server saves the adapter, and its name appears here.</Empty>
      )}
    </div>
  );
}
