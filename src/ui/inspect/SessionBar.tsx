import { Badge, Button, Group, List, Menu, Modal, Text } from '@mantine/core';
import { IconAlertTriangle, IconChevronDown } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { messageOf } from '../../core/errors';
import type { Overview } from '../../analysis/inspect/inspector';
import { notify } from '../app/notices';
import { download, fileStem } from '../shared/download';
import { fixed, plural } from '../shared/format';
import { FieldPicker } from './FieldPicker';
import { useSources } from './sources';
import { closeSession, useInspect, type Session } from './store';

const BUTTON = { variant: 'default', size: 'xs' };

function Dropdown({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Menu position="bottom-end" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <Button {...BUTTON} rightSection={<IconChevronDown size={14} />}>
          {label}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}

async function save({ name, worker }: Session, format: 'jsonl' | 'csv'): Promise<void> {
  const { sides, edits } = useInspect.getState();
  try {
    const blob = await (format === 'csv' ? worker.api.exportCsv(sides[0], edits) : worker.api.exportJsonl());
    download(
      `${fileStem(name.replace(/\.\w+$/, ''))}-${format === 'csv' ? 'turns' : 'rollouts'}.${format}`,
      blob,
    );
  } catch (error) {
    notify({ topic: 'export', tone: 'error', text: `The export failed. ${messageOf(error)}` });
  }
}

/** What is open, what was skipped in it, and the ways in and out. */
export function SessionBar({ session, overview }: { session: Session; overview: Overview }): ReactNode {
  const { name, format, warnings, input, fields, columns } = session;
  const { totals, steps } = overview;
  const [dialog, setDialog] = useState<'warnings' | 'fields'>();
  const files = input !== 'sample' && 'files' in input && fields.length > 0 ? input.files : undefined;
  const counts = [
    plural(totals.rollouts, 'rollout'),
    plural(totals.groups, 'group'),
    steps.length > 1 && plural(steps.length, 'step'),
    totals.reward === null ? 'no rewards' : `mean reward ${fixed(totals.reward, 3)}`,
  ];
  const close = (): void => setDialog(undefined);
  return (
    <Group gap="xs">
      <Text component="h2" fw={650} truncate maw="min(24rem, 100%)">
        {name}
      </Text>
      <Badge variant="default" tt="none" radius="sm">
        {format}
      </Badge>
      <Text size="sm" c="dimmed" mr="auto" className="numeric" role="status" aria-label="Contents">
        {counts.filter(Boolean).join(' · ')}
      </Text>
      <Group gap="xs">
        {warnings.length > 0 && (
          <Button
            {...BUTTON}
            leftSection={<IconAlertTriangle size={14} color="var(--bad)" />}
            onClick={() => setDialog('warnings')}
          >
            {plural(warnings.length, 'reading note')}
          </Button>
        )}
        {files && (
          <Button {...BUTTON} onClick={() => setDialog('fields')}>
            Fields
          </Button>
        )}
        <Dropdown label="Export">
          <Menu.Item onClick={() => void save(session, 'jsonl')}>JSONL: the rollouts as recorded</Menu.Item>
          <Menu.Item onClick={() => void save(session, 'csv')}>
            CSV: every turn with its credit under A
          </Menu.Item>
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
      <Modal opened={dialog === 'warnings'} onClose={close} title="What was skipped or guessed" size="lg">
        <List size="sm" spacing={4} style={{ overflowWrap: 'anywhere' }}>
          {warnings.map((warning, index) => (
            <List.Item key={index}>{warning}</List.Item>
          ))}
        </List>
      </Modal>
      <Modal opened={dialog === 'fields'} onClose={close} title="Reward and group fields" size="56rem">
        {files && <FieldPicker name={name} files={files} fields={fields} columns={columns} onRead={close} />}
      </Modal>
    </Group>
  );
}
