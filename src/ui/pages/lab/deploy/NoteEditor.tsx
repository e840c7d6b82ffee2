import { Button, CloseButton, Group, NativeSelect, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Claim } from '../../../../core/rollout';
import { SmallButton } from '../../../components/controls/buttons';

interface Props {
  note: readonly Claim[];
  draft: readonly Claim[];
  /** Every claim on offer. */
  claims: Claim[];
  onChange(draft: readonly Claim[]): void;
  onReplay(note: readonly Claim[]): void;
  onCancel(): void;
}

/** A trainable policy reads claims, not prose, so a note is edited claim by claim. */
export function NoteEditor({ note, draft, claims, onChange, onReplay, onCancel }: Props): ReactNode {
  const byText = new Map([...claims, ...note, ...draft].map((claim) => [claim.text, claim]));
  const offered = [...byText.values()];
  const addable = offered.filter(({ subject }) => !draft.some((claim) => claim.subject === subject));
  return (
    <Stack gap={6}>
      {draft.map(({ subject, text }, index) => (
        <Group key={subject} gap={6} wrap="nowrap">
          <Text size="xs" flex={1} style={{ overflowWrap: 'anywhere' }}>
            {subject}
          </Text>
          <NativeSelect
            size="xs"
            w="6.5rem"
            aria-label={subject}
            value={text}
            data={offered
              .filter((claim) => claim.subject === subject)
              .map((claim) => ({ value: claim.text, label: claim.value }))}
            onChange={(event) => onChange(draft.with(index, byText.get(event.currentTarget.value)!))}
          />
          <CloseButton
            size="md"
            aria-label={`Drop the claim on ${subject}`}
            onClick={() => onChange(draft.toSpliced(index, 1))}
          />
        </Group>
      ))}
      {addable.length > 0 && (
        <NativeSelect
          size="xs"
          aria-label="Add a claim"
          value=""
          data={[{ value: '', label: 'Add a claim…' }, ...addable.map(({ text }) => text)]}
          onChange={(event) => onChange([...draft, byText.get(event.currentTarget.value)!])}
        />
      )}
      <Text size="xs" c="dimmed">
        True or false: the agent is not told which. Earlier tasks stay as they were.
      </Text>
      <Group gap="xs">
        <Button size="xs" onClick={() => onReplay(draft)}>
          Replay from here
        </Button>
        <SmallButton onClick={onCancel}>Cancel</SmallButton>
      </Group>
    </Stack>
  );
}
