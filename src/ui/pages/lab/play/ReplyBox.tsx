import { Button, Group, Kbd, Stack, Text, Textarea } from '@mantine/core';
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { tagNote } from '../../../../policies/llm/prompts';
import {
  formsIn,
  openForms,
  shortcutsOf,
  typedReply,
  type ReplyForm,
} from '../../../../policies/person/forms';
import type { Question } from '../../../../training/players/person';
import { Hint } from '../../../components/blocks';
import { SmallButton } from '../../../components/controls/buttons';
import { useReplyKeys } from './useReplyKeys';

const VERBS: Record<string, string> = {
  interact: 'Ask',
  ask: 'Ask',
  '': 'Ask',
  search: 'Search',
  answer: 'Answer',
};

interface Props extends Pick<Question, 'choices' | 'mustAnswer'> {
  rules: string;
  onReply(text: string): void;
}

/** Ready replies to click or press, and a box for anything else. */
export function ReplyBox({ choices, mustAnswer, rules, onReply }: Props): ReactNode {
  const [typed, setTyped] = useState('');
  const box = useRef<HTMLTextAreaElement>(null);
  const all = formsIn(rules);
  const forms = openForms(all, mustAnswer);
  const onlyAnswers = forms.length < all.length;
  const shortcuts = shortcutsOf(all, choices);
  const keys = [...shortcuts.keys()];
  const verb = ({ tag }: ReplyForm): string => (all.length === 1 ? 'Send' : (VERBS[tag] ?? tag));
  const send = (form: ReplyForm): void => {
    if (typed.trim() === '') return;
    onReply(typedReply(form, typed, shortcuts));
    setTyped('');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send(forms[event.ctrlKey || event.metaKey ? forms.length - 1 : 0]);
  };
  useReplyKeys(box, shortcuts, onReply);

  return (
    <Stack gap="xs">
      {onlyAnswers && (
        <Text size="sm" fw={600} role="status">
          This is your last turn. What you {choices.length > 0 && 'click or '}type is your answer.
        </Text>
      )}
      <Group gap={6} mah="11rem" style={{ overflowY: 'auto' }} role="group" aria-label="Ready replies">
        {choices.map(({ label, reply }, index) => (
          <SmallButton
            key={index}
            h="auto"
            py={5}
            px={8}
            fw={500}
            styles={{ label: { whiteSpace: 'normal', textAlign: 'left', lineHeight: 1.3 } }}
            aria-keyshortcuts={keys[index]}
            leftSection={keys[index] && <Kbd aria-hidden>{keys[index]}</Kbd>}
            onClick={() => onReply(reply)}
          >
            {label}
          </SmallButton>
        ))}
      </Group>
      <Group gap={6} align="start">
        <Textarea
          ref={box}
          aria-label="Your reply"
          flex="1 1 12rem"
          autosize
          maxRows={5}
          placeholder={forms[0]?.example}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <Group gap={6}>
          {forms.map((form, index) => (
            <Button key={form.tag} variant={index === 0 ? 'filled' : 'default'} onClick={() => send(form)}>
              {verb(form)}
            </Button>
          ))}
        </Group>
      </Group>
      <Hint>
        {!forms[0].isBrief && 'Type without the tags. '}
        {forms.map((form, index) => `${index ? 'Ctrl+Enter' : 'Enter'}: ${verb(form)}. `)}
        Shift+Enter: a new line.
        {forms.some(({ isList }) => isList) && ' Put commas or new lines between items.'}
      </Hint>
    </Stack>
  );
}

export function NoteBox({ note, onReply }: { note: string; onReply(text: string): void }): ReactNode {
  const [typed, setTyped] = useState(note);
  const send = (): void => onReply(tagNote(typed));
  return (
    <Stack gap="xs" align="start">
      <Textarea
        w="100%"
        label="Your note for the next task"
        description="It is all that a model would remember. Ctrl+Enter goes on."
        autosize
        autoFocus
        minRows={3}
        maxRows={6}
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && send()}
      />
      <Button onClick={send}>Next task</Button>
    </Stack>
  );
}
