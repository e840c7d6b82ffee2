import { Anchor, Popover, Text, type TextProps } from '@mantine/core';
import { memo, useState, type ReactNode } from 'react';
import { ENTRIES, type Entry } from './entries';
import { gloss, type Piece } from './gloss';
import classes from './Glossary.module.css';

function EntryButton({ entry, children }: { entry: Entry; children: ReactNode }): ReactNode {
  const [opened, setOpened] = useState(false);
  return (
    <Popover opened={opened} onChange={setOpened} width="min(20rem, 90vw)" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <button type="button" className={classes.term} onClick={() => setOpened(!opened)}>
          {children}
        </button>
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

/** Words that open the glossary's entry of this name, in place. */
export function Term({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return <EntryButton entry={ENTRIES.find((entry) => entry.name === name)!}>{children}</EntryButton>;
}

function draw(piece: Piece, index: number): ReactNode {
  if (typeof piece === 'string') return piece;
  return (
    <EntryButton key={index} entry={piece.entry}>
      {piece.words}
    </EntryButton>
  );
}

/** Plain text, in which each term opens its entry. */
export const WithTerms = memo(function WithTerms({ text }: { text: string }): ReactNode {
  return gloss([text])[0].map(draw);
});

/** The same for several paragraphs, which mark a term only once between them. */
export function Glossed({ paragraphs, ...text }: { paragraphs: string[] } & TextProps): ReactNode {
  return gloss(paragraphs).map((pieces, index) => (
    <Text key={index} {...text}>
      {pieces.map(draw)}
    </Text>
  ));
}
