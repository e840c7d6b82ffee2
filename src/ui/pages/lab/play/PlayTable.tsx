import { Text } from '@mantine/core';
import { useEffect, useRef, type ReactNode } from 'react';
import { noteText } from '../../../../core/rollout';
import type { Question } from '../../../../training/players/person';
import { Card } from '../../../components/blocks';
import { Transcript } from '../llm/Transcript';
import classes from './Play.module.css';
import { NoteBox, ReplyBox } from './ReplyBox';
import { useRound } from './round';

interface Props {
  question: Question;
  tasks: number;
  /** What is typed is sent as it is, with no tags added. */
  isRaw: boolean;
}

/** The text that a model would get. The board stays away until the end, as it shows what is hidden. */
export function PlayTable({ question, tasks, isRaw }: Props): ReactNode {
  const { rollout, prompt, choices, mustAnswer } = question;
  const task = rollout.episodes.findLast(({ kind }) => kind === 'solve')!;
  const note = noteText(task.note ?? '');
  const solving = prompt !== undefined;
  const onReply = (text: string): void => useRound.getState().reply?.(text);

  // The focus would be lost with the note box, and the digit keys would go to the setup form.
  const pane = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (solving) pane.current?.focus({ preventScroll: true });
  }, [solving]);

  return (
    <div className={classes.table}>
      <Card
        ref={pane}
        gap={8}
        tabIndex={-1}
        className={`card ${classes.pane}`}
        style={{ outline: 0 }}
        aria-label="Your turn"
      >
        <h2 className="card-title">{tasks > 1 ? `Task ${task.position + 1} of ${tasks}` : 'Your turn'}</h2>
        <Transcript episode={task} next={prompt} />
        {solving ? (
          <ReplyBox
            choices={choices}
            mustAnswer={mustAnswer}
            rules={isRaw ? '' : (task.rules ?? '')}
            onReply={onReply}
          />
        ) : (
          <NoteBox note={note} onReply={onReply} />
        )}
      </Card>
      <Card gap={8} tabIndex={0} className={`card ${classes.pane} ${classes.rules}`} aria-label="Rules">
        {tasks > 1 && task.position > 0 && (
          <>
            <h2 className="card-title">Your note</h2>
            <p className="verbatim">{note || 'Empty.'}</p>
          </>
        )}
        <h2 className="card-title">Rules, as a model is told them</h2>
        <Text size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
          {task.rules || 'This environment has none beside its observations.'}
        </Text>
      </Card>
    </div>
  );
}
