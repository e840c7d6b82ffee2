import { Group, Stack } from '@mantine/core';
import { memo, useEffect, useMemo, useRef, type ReactNode } from 'react';
import type { Run } from '../../../training/run';
import type { Preview } from '../../../workers/roles/learner';
import { Empty, Hint } from '../../components/blocks';
import { TinyButton } from '../../components/controls/buttons';
import { CreditMap } from '../../components/credit/CreditMap';
import { TurnDetail } from '../../components/credit/TurnDetail';
import { WithTerms } from '../../components/glossary/Glossed';
import { inspectSample } from '../../shell/handoff';
import { useStaggered } from '../../components/useStaggered';
import { findStop, type Selection } from './findStop';

interface Props {
  run: Run;
  preview?: Preview;
  selection?: Selection;
  onSelect(selection: Selection | undefined): void;
}

/** Coming back to the tab must not scroll again. */
const revealed = new WeakSet<Selection>();

/** The latest sampled group. Choosing a cell holds its group still while training goes on. */
const LatestGroup = memo(function LatestGroup({ run, preview, selection, onSelect }: Props): ReactNode {
  const untrained = useMemo(
    () => preview?.scored && { update: 0, group: preview.group, credit: preview.scored.credit },
    [preview],
  );
  const sample = selection?.sample ?? run.samples.at(-1) ?? untrained;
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
  const isUntrained = sample.group === preview?.group;
  const { whiten, reweight } = run.config.credit;
  const whose = isUntrained
    ? `One group by the base policy${whiten ? ', before whitening' : reweight ? ', before reweighting' : ''}`
    : `One group of ${run.player ? 'batch' : 'update'} ${sample.update}`;
  const cut = findStop(run.samples, 'truncated', 0);
  return (
    <Stack gap="xs" data-untrained={isUntrained || undefined}>
      <Group gap="xs">
        <Hint size="sm" mr="auto">
          <WithTerms text={`${whose}. Choose a turn to see how it got its advantage.`} />
        </Hint>
        {selection && <TinyButton onClick={() => onSelect(undefined)}>Back to the latest</TinyButton>}
        {cut && <TinyButton onClick={() => onSelect(cut)}>Show a cut rollout</TinyButton>}
        {!isUntrained && (
          <TinyButton onClick={() => inspectSample(sample, selection?.cell)}>Open in Inspect</TinyButton>
        )}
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
            options={isUntrained ? preview.scored!.options : run.config.credit}
          />
        </div>
      )}
    </Stack>
  );
});

export default function CreditTab({ run, ...rest }: Props): ReactNode {
  return <LatestGroup run={useStaggered(run) ?? run} {...rest} />;
}
