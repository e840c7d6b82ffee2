import { Button, Group, Text, TextInput } from '@mantine/core';
import { IconDownload, IconPencil, IconTrash } from '@tabler/icons-react';
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Hint } from '../../components/blocks';
import { fixed, moment } from '../../components/format';
import { IconButton } from '../../components/controls/buttons';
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
  const row = useRef<HTMLLIElement>(null);
  /** The control that has the focus is about to go, so the button that brought it takes over. */
  const backTo = (label: string): void => {
    flushSync(() => setMode(undefined));
    row.current?.querySelector<HTMLElement>(`[aria-label="${label}"]`)?.focus();
  };
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (event.nativeEvent.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    event.preventDefault();
    if (event.key === 'Escape') event.currentTarget.value = name;
    event.currentTarget.blur();
    backTo('Rename');
  };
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
    <li ref={row} className="card">
      {mode === 'rename' ? (
        <TextInput
          aria-label="Run name"
          defaultValue={name}
          maxLength={120}
          autoFocus
          // Keeps Escape from closing the drawer.
          data-mantine-stop-propagation
          onKeyDown={onKeyDown}
          onBlur={(event) => {
            onRename(event.currentTarget.value.trim() || name);
            setMode(undefined);
          }}
        />
      ) : (
        <Text size="sm" fw={600} className="wraps">
          {name}
        </Text>
      )}
      <Hint mb={8}>{facts.filter(Boolean).join(' · ')}</Hint>
      {mode === 'delete' ? (
        <Group gap="xs">
          <Button size="compact-sm" color="red.9" onClick={onDelete}>
            Delete for good
          </Button>
          <Button size="compact-sm" variant="default" autoFocus onClick={() => backTo('Delete')}>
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
              <IconButton
                key={label}
                variant="subtle"
                color="gray"
                size="md"
                icon={Icon}
                label={label}
                onClick={run}
              />
            ))}
          </Group>
        </Group>
      )}
    </li>
  );
}
