import { Alert, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { flagsOf, labelOf } from '../../../logs/read/doubts';
import type { Columns } from '../../../logs/read/format';
import { TinyButton } from '../../components/controls/buttons';
import { isLog, withoutFlags } from './FieldPicker';
import { openInput } from './opening';
import { useInspect, type Session } from './store';

/** Where the log can be read in more than one way: what was taken, and a button for each other choice. */
export function Doubts({ session }: { session: Session }): ReactNode {
  const { name, input, doubts } = session;
  if (!isLog(input)) return null;
  const chosen = input.columns ?? {};
  const read = (columns: Columns): void => {
    const { tab } = useInspect.getState();
    openInput(name, { ...input, columns }, { tab });
  };
  const hasChosen = Object.keys(chosen).length > 0;
  if (doubts.length === 0 && !hasChosen) return null;
  return (
    <Alert
      color={doubts.length > 0 ? 'yellow' : 'gray'}
      mt="xs"
      py={6}
      px="sm"
      role="region"
      aria-label="How it was read"
    >
      <Stack gap={4}>
        {doubts.map(({ text, choices }) => (
          <Group key={text} gap={6}>
            <Text size="xs" mr={4} className="wraps">
              <b>In doubt.</b> {withoutFlags(text)}
            </Text>
            {choices.map((choice) => (
              <TinyButton
                key={flagsOf(choice)}

                maw="100%"
                onClick={() => read({ ...chosen, ...choice })}
              >
                {labelOf(choice)}
              </TinyButton>
            ))}
          </Group>
        ))}
        {hasChosen && (
          <Group gap={6}>
            <Text size="xs" mr={4}>
              <b>You chose:</b>{' '}
              {Object.entries(chosen)
                .map(([setting, value]) => labelOf({ [setting]: value }))
                .join('. ')}
              .
            </Text>
            <TinyButton onClick={() => read({})}>Undo</TinyButton>
          </Group>
        )}
      </Stack>
    </Alert>
  );
}
