import { Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Run } from '../../../../training/run';
import type { Cell } from '../../../components/credit/cell';
import CreditTab from '../CreditTab';
import { Select } from '../../../components/controls/Select';

/** A model's or a person's run keeps every group, so any of them can be opened. */
export default function GroupsPanel({ run }: { run: Run }): ReactNode {
  const [{ index, cell }, choose] = useState<{ index: number; cell?: Cell }>({ index: 0 });
  const sample = run.samples[index];
  return (
    <Stack gap="sm">
      <Select
        maw="16rem"
        label="Group"
        options={run.samples.map(({ update }, at) => [at, `Group ${at + 1}, of batch ${update}`] as const)}
        value={index}
        onChange={(value) => choose({ index: value })}
      />
      <CreditTab
        run={{ ...run, samples: [sample] }}
        selection={cell && { sample, cell }}
        onSelect={(selection) => choose({ index, cell: selection?.cell })}
      />
    </Stack>
  );
}
