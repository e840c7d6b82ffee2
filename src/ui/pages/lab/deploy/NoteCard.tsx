import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Claim } from '../../../../core/rollout';
import { diffNotes, type DeployedTask } from '../../../../experiments/deploy';
import { Card, Hint } from '../../../components/blocks';
import { TinyButton } from '../../../components/controls/buttons';
import { useSaved } from '../kept';
import classes from './Deploy.module.css';
import { NoteEditor } from './NoteEditor';

const MARKS = { kept: ' ', added: '+', dropped: '−' };
const TINTS = { kept: '', added: 'good', dropped: 'bad' };
const TAGS = { kept: 'span', added: 'ins', dropped: 'del' } as const;

interface Props {
  /** Tells this task from the others, so that an edit under way is kept for it. */
  name: string;
  task: DeployedTask;
  previous?: DeployedTask;
  edited: boolean;
  /** Undefined gives the agent its own note back. */
  onEdit(note: readonly Claim[] | undefined): void;
}

const noteOf = (task?: DeployedTask): readonly Claim[] => (task?.episode.note ?? []) as Claim[];

/** The note that a task starts with, as a diff: the agent's own rewrite, or the person's edit of it. */
export function NoteCard({ name, task, previous, edited, onEdit }: Props): ReactNode {
  const [draft, setDraft] = useSaved<readonly Claim[] | undefined>(`note draft ${name}`, undefined);
  const editing = draft !== undefined;
  const { position } = task.episode;
  const lines = diffNotes(edited ? task.written : noteOf(previous), noteOf(task));
  const origin = edited
    ? 'Your edit, against what the agent wrote.'
    : previous
      ? `The agent's rewrite after task ${position}.`
      : 'The first task starts with no note.';
  const finish = (note?: readonly Claim[]): void => {
    setDraft(undefined);
    if (note) onEdit(note);
  };

  return (
    <Card label="The note for this task">
      <Group gap="xs">
        <h2 className="card-title" style={{ flex: 1 }}>
          Note for task {position + 1}
        </h2>
        {edited && !editing && <TinyButton onClick={() => onEdit(undefined)}>Undo edit</TinyButton>}
        <TinyButton aria-expanded={editing} onClick={() => setDraft(editing ? undefined : noteOf(task))}>
          Edit the note
        </TinyButton>
      </Group>
      {draft ? (
        <NoteEditor
          note={noteOf(task)}
          draft={draft}
          onChange={setDraft}
          claims={task.claims}
          onReplay={finish}
          onCancel={() => finish()}
        />
      ) : (
        <>
          <Hint>
            {origin} {previous && lines.length === 0 && 'It is empty.'}
          </Hint>
          <ul className={classes.diff}>
            {lines.map(({ change, text }) => {
              const Tag = TAGS[change];
              return (
                <li key={text} className={TINTS[change]}>
                  <b aria-hidden style={{ flex: '0 0 0.625rem' }}>
                    {MARKS[change]}
                  </b>
                  <Tag>{text}</Tag>
                </li>
              );
            })}
          </ul>
        </>
      )}
    </Card>
  );
}
