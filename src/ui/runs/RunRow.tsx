import { ActionIcon, Button, Group, Text, TextInput, Tooltip } from '@mantine/core';
import { IconDownload, IconPencil, IconTrash } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { fixed, moment } from '../shared/format';
import type { RunEntry } from './database';

interface Props {
  entry: RunEntry;
  isCurrent: boolean;
  onOpen(resume: boolean): void;
  onRename(name: string): void;
  onDownload(): void;
  onDelete(): void;
}

export function RunRow({ entry, isCurrent, onOpen, onRename, onDownload, onDelete }: Props): ReactNode {
  const { name, update, updates, reward, player, savedAt } = entry;
  const [mode, setMode] = useState<'rename' | 'delete'>();
  const facts = [
    player ?? `update ${update}/${updates}`,
    reward !== undefined && `reward ${fixed(reward)}`,
    moment(savedAt),
    isCurrent && 'open now',
  ];
  const actions = [
    { label: 'Rename', Icon: IconPencil, run: () => setMode('rename') },
    { label: 'Download', Icon: IconDownload, run: onDownload },
    { label: 'Delete', Icon: IconTrash, run: () => setMode('delete') },
  ];
  return (
    <li className="card" style={{ listStyle: 'none' }}>
      {mode === 'rename' ? (
        <TextInput
          size="xs"
          aria-label="Run name"
          defaultValue={name}
          maxLength={120}
          autoFocus
          onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
          onBlur={(event) => {
            onRename(event.currentTarget.value.trim() || name);
            setMode(undefined);
          }}
        />
      ) : (
        <Text size="sm" fw={600} style={{ overflowWrap: 'anywhere' }}>
          {name}
        </Text>
      )}
      <Text size="xs" c="dimmed" mb={8}>
        {facts.filter(Boolean).join(' · ')}
      </Text>
      {mode === 'delete' ? (
        <Group gap="xs">
          <Button size="compact-sm" color="red.9" onClick={onDelete}>
            Delete for good
          </Button>
          <Button size="compact-sm" variant="default" autoFocus onClick={() => setMode(undefined)}>
            Keep
          </Button>
        </Group>
      ) : (
        <Group gap={6}>
          <Button size="compact-sm" variant="default" onClick={() => onOpen(false)}>
            Open
          </Button>
          {!player && update < updates && (
            <Button size="compact-sm" onClick={() => onOpen(true)}>
              Resume
            </Button>
          )}
          <Group gap={2} ml="auto">
            {actions.map(({ label, Icon, run }) => (
              <Tooltip key={label} label={label}>
                <ActionIcon variant="subtle" color="gray" aria-label={label} onClick={run}>
                  <Icon size={16} />
                </ActionIcon>
              </Tooltip>
            ))}
          </Group>
        </Group>
      )}
    </li>
  );
}
