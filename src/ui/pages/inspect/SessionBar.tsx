import { type ButtonProps, Badge, Button, Group, List, Menu, Modal, Text } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { messageOf } from '../../../core/errors';
import type { Question } from '../../../logs/inspect/inspector';
import type { Overview } from '../../../workers/logAnswers';
import { Callout, Hint } from '../../components/blocks';
import { notify } from '../../shell/notices';
import { download, fileStem } from '../../components/download';
import { fixed, plural } from '../../components/format';
import { SmallButton } from '../../components/controls/buttons';
import { plainWarnings } from '../../../logs/read/doubts';
import { Doubts } from './Doubts';
import { FieldPicker, isLog, withoutFlags } from './FieldPicker';
import { closeSession } from './opening';
import { sampleOf, SAMPLES } from '../../components/logs/samples';
import { useSources } from './sources';
import { useInspect, type Session } from './store';

function Dropdown({ label, loading, children }: ButtonProps & { label: string }): ReactNode {
  return (
    <Menu>
      <Menu.Target>
        <SmallButton loading={loading} rightSection={<IconChevronDown size={14} />}>
          {label}
        </SmallButton>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}

const EXPORTS = {
  html: ['report', 'Report: findings, charts and transcripts as one HTML file'],
  jsonl: ['rollouts', 'JSONL: the whole log with your edits, scored as A'],
  csv: ['turns', 'CSV: the turns in view, with their credit under A'],
};
type Format = keyof typeof EXPORTS;

async function save({ name, worker }: Session, question: Question, format: Format): Promise<void> {
  try {
    const blob = await worker.api.exported(format, question, name);
    download(`${fileStem(name.replace(/\.\w+$/, ''))}-${EXPORTS[format][0]}.${format}`, blob);
  } catch (error) {
    notify({ topic: 'export', tone: 'error', text: `The export failed. ${messageOf(error)}` });
  }
}

function countsOf({ totals, rows }: Overview): string {
  const steps = new Set(rows.map(({ step }) => step)).size;
  return [
    plural(totals.rollouts, 'rollout'),
    plural(totals.groups, 'group'),
    steps > 1 && plural(steps, 'step'),
    totals.reward === null ? 'no rewards' : `mean reward ${fixed(totals.reward, 3)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** What was skipped or guessed, and the fields that were used where there was a choice. */
function notesOn(session: Session): string[] {
  const { reward = {}, group } = session.means ? {} : session.columns;
  const terms = Object.entries(reward).map(([name, weight]) => (weight === 1 ? name : `${weight} × ${name}`));
  const used = [
    terms.length > 0 && `${terms}` !== 'reward' && `The reward is ${terms.join(' + ')}.`,
    group && `Rollouts are grouped by ${group === 'none' ? 'their prompt' : group}.`,
  ].filter(Boolean);
  return [
    ...plainWarnings(session).map(withoutFlags),
    ...(used.length > 0 ? [`${used.join(' ')} Change that under Fields.`] : []),
  ];
}

interface Props {
  session: Session;
  question: Question;
  overview?: Overview;
}

/** What is open, how it was read, and the ways in and out. */
export function SessionBar({ session, question, overview }: Props): ReactNode {
  const { name, format, input, fields, columns, means } = session;
  const [notes, sample] = [notesOn(session), sampleOf(input)];
  const lost = useInspect((state) => state.lost);
  const [dialog, setDialog] = useState<'warnings' | 'fields'>();
  const [isSaving, setSaving] = useState(false);
  const hasFields = isLog(input) && fields.length > 0;
  const close = (): void => setDialog(undefined);
  const exportAs = (chosen: Format): void => {
    setSaving(true);
    void save(session, question, chosen).finally(() => setSaving(false));
  };
  return (
    <div>
      <Group gap="xs">
        <Text component="h2" fw={650} truncate maw="min(24rem, 100%)">
          {name}
        </Text>
        <Badge variant="default" tt="none" radius="sm">
          {format}
        </Badge>
        {'followed' in input && !lost && (
          <Badge variant="dot" color="teal" tt="none" radius="sm">
            Following
          </Badge>
        )}
        <Hint size="sm" mr="auto" className="numeric" role="status" aria-label="Contents">
          {means
            ? `${plural(means.curves.length, 'curve')} · ${plural(means.steps.length, 'step')} · no rollouts`
            : overview && countsOf(overview)}
        </Hint>
        <Group gap="xs">
          {hasFields && <SmallButton onClick={() => setDialog('fields')}>Fields</SmallButton>}
          <Dropdown label="Export" loading={isSaving}>
            {Object.entries(
              means ? { html: ['report', 'Report: findings and charts as one HTML file'] } : EXPORTS,
            ).map(([chosen, [, label]]) => (
              <Menu.Item key={chosen} onClick={() => exportAs(chosen as Format)}>
                {label}
              </Menu.Item>
            ))}
          </Dropdown>
          <Dropdown label="Open">
            {useSources().map(({ label, icon: Icon, open }) => (
              <Menu.Item key={label} leftSection={<Icon size={16} />} onClick={open}>
                {label}
              </Menu.Item>
            ))}
            <Menu.Divider />
            <Menu.Item onClick={closeSession}>Close this log</Menu.Item>
          </Dropdown>
        </Group>
      </Group>
      {sample && <Hint mt={{ base: 8, sm: 2 }}>{SAMPLES[sample].about}</Hint>}
      {notes.length > 0 && (
        <Group gap="xs" wrap="nowrap" mt={2}>
          <Button variant="light" size="compact-xs" flex="none" onClick={() => setDialog('warnings')}>
            {plural(notes.length, 'reading note')}
          </Button>
          <Hint truncate>{notes.slice(0, 3).join(' ')}</Hint>
        </Group>
      )}
      <Doubts session={session} />
      {lost && (
        <Callout color="yellow" mt="xs">
          New steps cannot be read for now, so this may be out of date. {lost}
        </Callout>
      )}
      <Modal opened={dialog === 'warnings'} onClose={close} title="What was skipped or guessed" size="lg">
        <List size="sm" spacing={4} className="wraps">
          {notes.map((note, index) => (
            <List.Item key={index}>{note}</List.Item>
          ))}
        </List>
      </Modal>
      <Modal opened={dialog === 'fields'} onClose={close} title="How the log is read" size="56rem">
        {hasFields && (
          <FieldPicker name={name} input={input} fields={fields} columns={columns} onRead={close} />
        )}
      </Modal>
    </div>
  );
}
