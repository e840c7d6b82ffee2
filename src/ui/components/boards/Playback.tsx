import { ActionIcon, Group as Row, Text } from '@mantine/core';
import { useReducedMotion } from '@mantine/hooks';
import { IconChevronLeft, IconChevronRight, IconPlayerPause, IconPlayerPlay } from '@tabler/icons-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { noteText, type Episode, type Group } from '../../../core/rollout';
import { ENVIRONMENTS } from '../../../envs/registry';
import type { Run } from '../../../training/run';
import { Card, Empty, Hint, Tick } from '../blocks';
import { BoardView } from './BoardView';
import { STOP_LABELS } from '../format';
import classes from './Playback.module.css';

const TURN_TIME = 550;
const ENDING_TIME = 1200;
/** As many as the note's box holds one under another. */
const MOST_LINES = 4;

/** A moment of a rollout. Turn −1 is before the first action; `written` is the update episode that follows a task. */
interface Frame {
  episode: Episode;
  turn: number;
  written?: Episode;
}

interface Reel {
  group: Group;
  update: number;
  rollout: number;
  frame: number;
}

function framesOf({ group, rollout }: Reel): Frame[] {
  return group.rollouts[rollout].episodes.flatMap((episode, index, all): Frame[] => {
    if (episode.kind === 'solve') return [-1, ...episode.turns.keys()].map((turn) => ({ episode, turn }));
    return [{ episode: all[index - 1], turn: all[index - 1].turns.length - 1, written: episode }];
  });
}

function caption({ episode, turn, written }: Frame): string {
  if (written) return 'Rewrites its note for the next task.';
  if (turn < 0) return 'A new task.';
  const action = episode.turns[turn].action.replace(/<\/?\w+>/g, ' ').trim();
  const ending = turn === episode.turns.length - 1 ? `${STOP_LABELS[episode.stop]}. ` : '';
  return `${ending}Turn ${turn + 1}: ${action}`;
}

/** Claims are short and may be many, so a long note has columns. */
function NoteLines({ note }: { note: NonNullable<Episode['note']> }): ReactNode {
  const lines = typeof note === 'string' ? [note] : note.map(({ text }) => text);
  return (
    <div className={classes.lines} data-many={lines.length > MOST_LINES}>
      {noteText(note) ? lines.map((line, index) => <div key={index}>{line}</div>) : 'Empty.'}
    </div>
  );
}

function Player({ run, group, update }: { run: Run; group: Group; update: number }): ReactNode {
  const [reel, setReel] = useState<Reel>({ group, update, rollout: 0, frame: 0 });
  const [playing, setPlaying] = useState(!useReducedMotion(false, { getInitialValueInEffect: false }));
  const frames = framesOf(reel);
  const frame = frames[reel.frame];
  const { episode, turn, written } = frame;
  const ended = turn === episode.turns.length - 1;
  const tasks = reel.group.rollouts[reel.rollout].episodes.filter(({ kind }) => kind === 'solve');

  // A rollout plays to its end, and then the newest policy takes over.
  const advance = (): void => {
    const next = { group, update, rollout: (reel.rollout + 1) % group.rollouts.length, frame: 0 };
    setReel(reel.frame + 1 < frames.length ? { ...reel, frame: reel.frame + 1 } : next);
  };
  const tick = useEffectEvent(advance);
  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(tick, ended ? ENDING_TIME : TURN_TIME);
    return () => clearTimeout(timer);
  }, [playing, reel, ended]);

  const controls = [
    {
      label: 'Previous turn',
      Icon: IconChevronLeft,
      plays: false,
      run: () => setReel({ ...reel, frame: Math.max(0, reel.frame - 1) }),
    },
    {
      label: playing ? 'Hold the board' : 'Play the board',
      Icon: playing ? IconPlayerPause : IconPlayerPlay,
      plays: !playing,
    },
    { label: 'Next turn', Icon: IconChevronRight, plays: false, run: advance },
  ];
  return (
    <>
      <Row gap={2} wrap="nowrap">
        <Text component="h2" size="sm" fw={600} mr="auto" truncate>
          {run.player ?? (reel.update > 1 ? `The policy at update ${reel.update}` : 'The base policy')}
        </Text>
        {controls.map(({ label, Icon, plays, run }, index) => (
          <ActionIcon
            key={index}
            variant="subtle"
            color="gray"
            size="1.5rem"
            aria-label={label}
            data-repeats={label.endsWith(' turn') || undefined}
            onClick={() => {
              setPlaying(plays);
              run?.();
            }}
          >
            <Icon size={16} />
          </ActionIcon>
        ))}
      </Row>
      {tasks.length > 1 && (
        <Row component="ol" className={`chips ${classes.tasks}`} gap={4} aria-label="Tasks of the sequence">
          {tasks.map(({ position, solved }) => (
            <li key={position} aria-current={position === episode.position ? 'step' : undefined}>
              {tasks.length < 5 && 'Task '}
              {position + 1}{' '}
              {(position < episode.position || (position === episode.position && ended)) && (
                <Tick isGood={solved} />
              )}
            </li>
          ))}
        </Row>
      )}
      <div className="scrolls" tabIndex={0} role="group" aria-label="Board">
        <BoardView environment={reel.group.environment} episode={episode} turn={turn} />
      </div>
      <Hint truncate flex="none">
        {caption(frame)}
      </Hint>
      {tasks.length > 1 && (
        <div
          className={classes.note}
          data-writing={written !== undefined}
          tabIndex={0}
          role="group"
          aria-label="Note"
        >
          <Text size="xs" fw={600}>
            {written ? 'Its new note' : 'Its note'}
          </Text>
          <NoteLines note={(written ?? episode).note ?? []} />
        </div>
      )}
    </>
  );
}

/** Animates the latest sampled rollouts beside the agent's note. */
export function Playback({ run, preview, live }: { run: Run; preview?: Group; live: boolean }): ReactNode {
  const { group = preview, update = 0 } = run.samples.at(-1) ?? {};
  const playable =
    group?.rollouts.every(({ episodes }) => episodes[0]?.kind === 'solve') && group.rollouts.length > 0;
  return (
    <Card label="The agent playing" gap={8} h="100%">
      {playable ? (
        // When training stops, the board moves to the final policy at once.
        <Player key={live ? 'live' : update} run={run} group={group!} update={update} />
      ) : (
        <Empty>{ENVIRONMENTS[run.config.environment].summary}</Empty>
      )}
    </Card>
  );
}
