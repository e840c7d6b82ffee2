import { Code, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { NOTE_FEATURES } from '../../../../envs/notes/features';
import { ENVIRONMENTS } from '../../../../envs/registry';
import { environmentsOf } from '../../../../training/config/schema';
import type { Run } from '../../../../training/run';
import { DataTable } from '../../../components/DataTable';

export default function FeaturesPanel({ run: { config } }: { run: Run }): ReactNode {
  const sets = [
    ...environmentsOf(config).flatMap((name) => ENVIRONMENTS[name].features ?? []),
    ...(config.sequence.tasks > 1 ? [NOTE_FEATURES] : []),
  ];
  const features = new Map(
    sets.flatMap(({ names, help }) => names.map((name, index) => [name, help[index]] as const)),
  );
  return (
    <Stack gap="xs">
      <Text size="sm" maw="48rem">
        A network with {config.policy.hidden} hidden units stands in for the papers' 7-8B language models. It
        scores each candidate from the features below and samples from the softmax. They digest only what a
        language model would have been shown, never the hidden state.
      </Text>
      <DataTable
        label="Features"
        head={['Feature', 'Meaning']}
        rows={[...features].map(([name, help]) => [<Code key={name}>{name}</Code>, help])}
      />
    </Stack>
  );
}
