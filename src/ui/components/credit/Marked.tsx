import { Highlight } from '@mantine/core';
import { createContext, use, type ReactNode } from 'react';

/** The words that a search found, which any text below is to mark. */
export const Marks = createContext<string[] | undefined>(undefined);

export function Marked({ text }: { text: string }): ReactNode {
  const words = use(Marks);
  return words?.length ? (
    <Highlight component="span" inherit highlight={words}>
      {text}
    </Highlight>
  ) : (
    text
  );
}

/** Where the first marked word is, or −1. */
export function useFirstMark(text: string): number {
  const words = use(Marks) ?? [];
  const lower = words.length > 0 ? text.toLowerCase() : '';
  const places = words.map((word) => lower.indexOf(word.toLowerCase())).filter((place) => place >= 0);
  return places.length > 0 ? Math.min(...places) : -1;
}
