import { Anchor, Popover, Text, UnstyledButton, type TextProps } from '@mantine/core';
import { memo, useState, type ReactNode } from 'react';
import type { Entry } from './entries';
import { gloss, type Piece } from './gloss';
import classes from './Glossary.module.css';

function Term({ entry, words, tabbable }: { entry: Entry; words: string; tabbable: boolean }): ReactNode {
  const [opened, setOpened] = useState(false);
  return (
    <Popover opened={opened} onChange={setOpened} width="min(20rem, 90vw)" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <UnstyledButton
          tabIndex={tabbable ? undefined : -1}
          className={classes.term}
          onClick={() => setOpened(!opened)}
        >
          {words}
        </UnstyledButton>
      </Popover.Target>
      <Popover.Dropdown p="sm">
        <Text size="sm" fw={650}>
          {entry.title}
        </Text>
        <Text size="sm" mb={4}>
          {entry.meaning}
        </Text>
        <Anchor size="xs" href={`#/glossary/${entry.name}`}>
          Open the glossary
        </Anchor>
      </Popover.Dropdown>
    </Popover>
  );
}

function draw(pieces: Piece[], tabbable: boolean): ReactNode {
  return pieces.map((piece, index) =>
    typeof piece === 'string' ? piece : <Term key={index} {...piece} tabbable={tabbable} />,
  );
}

/** A label or a caption, in which each term opens its entry. Tab passes over these, so that forms stay quick to fill in. */
export const WithTerms = memo(function WithTerms({ text }: { text: string }): ReactNode {
  return draw(gloss([text])[0], false);
});

/** Paragraphs to read, which mark a term only once between them. */
export function Glossed({ paragraphs, ...text }: { paragraphs: string[] } & TextProps): ReactNode {
  return gloss(paragraphs).map((pieces, index) => (
    <Text key={index} {...text}>
      {draw(pieces, true)}
    </Text>
  ));
}
