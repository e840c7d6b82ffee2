import { Alert, Box, Button, Flex, Group, Stack } from '@mantine/core';
import { IconChevronLeft, IconChevronRight, IconPencil } from '@tabler/icons-react';
import { useMemo, type ReactNode } from 'react';
import type { Claim } from '../../../../core/rollout';
import type { Deployment, NoteEdits } from '../../../../experiments/deploy';
import type { Run } from '../../../../training/run';
import { isTrainedOn, playableTestbeds, testbedConfig, type Testbed } from '../../../../experiments/transfer';
import { Card, Empty, Hint, Tick } from '../../../components/blocks';
import { BoardView } from '../../../components/boards/BoardView';
import { useSaved } from '../kept';
import { useWeights } from '../transfer/useWeights';
import { Select } from '../../../components/controls/Select';
import { SmallButton, TinyButton } from '../../../components/controls/buttons';
import classes from './Deploy.module.css';
import { NextMove } from './NextMove';
import { NoteCard } from './NoteCard';
import { useAnswer } from '../../../components/useAnswer';
import { evaluator } from './evaluator';

const NO_EDITS: NoteEdits = {};

interface SequenceProps {
  deployment: Deployment;
  /** Tells this sequence from the others. */
  name: string;
  edits: NoteEdits;
  onEdits(edits: NoteEdits): void;
}

function Sequence({ deployment: { environment, tasks }, name, edits, onEdits }: SequenceProps): ReactNode {
  // Turn −1 is before the first action.
  const [wanted, goTo] = useSaved(`deploy frame ${name}`, { position: 0, turn: -1 });
  const { position } = wanted;
  const { episode } = tasks[position];
  const turn = Math.min(wanted.turn, episode.turns.length - 1);
  const frames = tasks.flatMap((task, position) =>
    [-1, ...task.episode.turns.keys()].map((turn) => ({ position, turn })),
  );
  const at = frames.findIndex((frame) => frame.position === position && frame.turn === turn);

  // Later edits were made to notes that the replay will not write again.
  const edit = (note: readonly Claim[] | undefined): void => {
    const earlier = Object.entries(edits).filter(([other]) => Number(other) < position);
    onEdits(Object.fromEntries(note ? [...earlier, [position, note]] : earlier));
    goTo({ position, turn: -1 });
  };

  return (
    <>
      <Group gap={6} role="group" aria-label="Tasks">
        {tasks.map(({ episode: { solved } }, index) => (
          <Button
            key={index}
            size="compact-sm"
            fz="xs"
            flex="1 0 4rem"
            variant="default"
            bd={index === position ? '2px solid var(--mantine-color-anchor)' : undefined}
            aria-current={index === position ? 'step' : undefined}
            aria-label={`Task ${index + 1}: ${solved ? 'solved' : 'not solved'}${index in edits ? ', note edited' : ''}`}
            rightSection={index in edits && <IconPencil size={14} />}
            onClick={() => goTo({ position: index, turn: -1 })}
          >
            <Box component="span" visibleFrom="lg">
              Task&nbsp;
            </Box>
            {index + 1}&nbsp;
            <Tick isGood={solved} />
          </Button>
        ))}
      </Group>
      <Flex className={classes.columns} wrap="wrap" gap="sm">
        <Card label="The frozen agent">
          <Group gap="xs" justify="space-between">
            <TinyButton
              leftSection={<IconChevronLeft size={14} />}
              data-repeats
              disabled={at === 0}
              onClick={() => goTo(frames[at - 1])}
            >
              Back
            </TinyButton>
            <Hint role="status">
              Task {position + 1}, {turn < 0 ? 'at the start' : `after turn ${turn + 1}`}
            </Hint>
            <Button
              size="compact-xs"
              rightSection={<IconChevronRight size={14} />}
              data-repeats
              disabled={at === frames.length - 1}
              onClick={() => goTo(frames[at + 1])}
            >
              Forward
            </Button>
          </Group>
          <div className={classes.board} tabIndex={0} role="group" aria-label="Frozen agent’s board">
            <BoardView environment={environment} episode={episode} turn={turn} />
          </div>
        </Card>
        <NextMove episode={episode} turn={turn} />
        <NoteCard
          name={`${name} ${position}`}
          task={tasks[position]}
          previous={tasks[position - 1]}
          edited={position in edits}
          onEdit={edit}
        />
      </Flex>
    </>
  );
}

function Deploy({ run, testbeds }: { run: Run; testbeds: Testbed[] }): ReactNode {
  const { weights, field: weightsField, hold } = useWeights(run, 'deploy');
  const [{ title, sequence, edits }, setChoice] = useSaved('deploy choice', {
    title: testbeds.find((one) => isTrainedOn(run.config, one))?.title,
    sequence: 0,
    edits: NO_EDITS,
  });
  const testbed = testbeds.find((one) => one.title === title) ?? testbeds[0];
  const config = useMemo(() => testbedConfig(run.config, testbed), [run.config, testbed]);
  const policy = weights?.network;
  const { value, error: failure } = useAnswer(
    async () => policy && evaluator().api.deploy({ config }, policy, sequence, edits),
    [config, policy, sequence, edits],
  );
  const deployment = failure ? undefined : value;
  if (!weights)
    return <Empty>Press Train, then follow the frozen policy through a sequence and edit its note.</Empty>;

  return (
    <Stack gap="sm">
      <Group align="end" gap="sm">
        {weightsField}
        <Select
          label="Play on"
          options={testbeds.map(({ title }) => title)}
          value={testbed.title}
          onChange={(value) => setChoice({ title: value, sequence, edits: {} })}
        />
        <SmallButton onClick={() => setChoice({ title, sequence: sequence + 1, edits: {} })}>
          Another sequence
        </SmallButton>
        <Hint pb={6}>
          Sequence {sequence + 1}. The weights are frozen: all that it learns is in the note.
        </Hint>
      </Group>
      {failure && (
        <Alert color="red" title="The sequence could not be played">
          {failure} Press Another sequence to try again.
        </Alert>
      )}
      {deployment ? (
        <Sequence
          name={`${testbed.title} ${sequence}`}
          deployment={deployment}
          edits={edits}
          onEdits={(next) => {
            hold();
            setChoice({ title, sequence, edits: next });
          }}
        />
      ) : (
        !failure && <Empty>Playing the sequence…</Empty>
      )}
    </Stack>
  );
}

export default function DeployPanel({ run }: { run: Run }): ReactNode {
  const { value: testbeds = [], error } = useAnswer(() => playableTestbeds(run.config), [run.config]);
  if (testbeds.length === 0) return <Empty>{error ?? 'Finding the tasks that this policy can play…'}</Empty>;
  return <Deploy run={run} testbeds={testbeds} />;
}
