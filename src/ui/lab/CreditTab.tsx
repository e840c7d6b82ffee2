import { Button, Group, Stack, Text } from '@mantine/core';
import { memo, useEffect, useRef, type ReactNode } from 'react';
import type { Run } from '../../training/run';
import { CreditMap } from '../credit/CreditMap';
import { TurnDetail } from '../credit/TurnDetail';
import { inspectSample } from '../inspect/handoff';
import { Empty } from '../shared/Empty';
import { useStaggered } from '../shared/useStaggered';
import { findStop, type Selection } from './findStop';

interface Props {
  run: Run;
  selection?: Selection;
  onSelect(selection: Selection | undefined): void;
}

/** Coming back to the tab must not scroll again. */
const revealed = new WeakSet<Selection>();

/** The latest sampled group. Choosing a cell holds its group still while training goes on. */
const LatestGroup = memo(function LatestGroup({ run, selection, onSelect }: Props): ReactNode {
  const sample = selection?.sample ?? run.samples.at(-1);
  const detail = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!selection?.isSought || revealed.has(selection)) return;
    revealed.add(selection);
    // A cut's reason is the note, under the heading.
    const aim = detail.current?.querySelector('[role="note"]') ?? detail.current?.querySelector('h3');
    aim?.scrollIntoView({ block: 'center' });
  }, [selection]);
  if (!sample)
    return (
      <Empty>
        After the first update, a group's rollouts appear here, each turn coloured by the credit it got.
      </Empty>
    );
  const cut = findStop(run.samples, 'truncated', 0);
  const button = { variant: 'default', size: 'compact-xs' };
  return (
    <Stack gap="sm">
      <Group gap="xs">
        <Text size="sm" c="dimmed" mr="auto">
          One group of {run.player ? 'batch' : 'update'} {sample.update}. Choose a turn to see what happened
          and how its credit was computed.
        </Text>
        {selection && (
          <Button {...button} onClick={() => onSelect(undefined)}>
            Back to the latest
          </Button>
        )}
        {cut && (
          <Button {...button} onClick={() => onSelect(cut)}>
            Show a cut rollout
          </Button>
        )}
        <Button {...button} onClick={() => inspectSample(sample, selection?.cell)}>
          Open in Inspect
        </Button>
      </Group>
      <CreditMap
        group={sample.group}
        credit={sample.credit}
        selected={selection?.cell}
        onSelect={(cell) => onSelect({ sample, cell })}
      />
      {selection && (
        <div ref={detail}>
          <TurnDetail
            group={sample.group}
            credit={sample.credit}
            cell={selection.cell}
            options={run.config.credit}
          />
        </div>
      )}
    </Stack>
  );
});

export default function CreditTab({ run, ...rest }: Props): ReactNode {
  return <LatestGroup run={useStaggered(run) ?? run} {...rest} />;
}
