import { Button, CloseButton, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Claim } from '../../../../core/rollout';
import { Hint } from '../../../components/blocks';
import { SmallButton } from '../../../components/controls/buttons';
import { Select } from '../../../components/controls/Select';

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
          <Text size="xs" flex={1} className="wraps">
            {subject}
          </Text>
          <Select
            w="6.5rem"
            aria-label={subject}
            value={text}
            options={offered
              .filter((claim) => claim.subject === subject)
              .map(({ text, value }) => [text, value] as const)}
            onChange={(chosen) => onChange(draft.with(index, byText.get(chosen)!))}
          />
          <CloseButton
            size="md"
            aria-label={`Drop the claim on ${subject}`}
            onClick={() => onChange(draft.toSpliced(index, 1))}
          />
        </Group>
      ))}
      {addable.length > 0 && (
        <Select
          aria-label="Add a claim"
          placeholder="Add a claim…"
          options={addable.map(({ text }) => text)}
          onChange={(chosen) => onChange([...draft, byText.get(chosen)!])}
        />
      )}
      <Hint>True or false: the agent is not told which. Earlier tasks stay as they were.</Hint>
      <Group gap="xs">
        <Button size="xs" onClick={() => onReplay(draft)}>
          Replay from here
        </Button>
        <SmallButton onClick={onCancel}>Cancel</SmallButton>
      </Group>
    </Stack>
  );
}
