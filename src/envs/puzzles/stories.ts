/** The built-in stories or the user's own, and the task that each becomes. */
import * as z from 'zod';
import { InputError } from '../../core/errors';
import type { Rng } from '../../core/rng';
import type { Dataset, Split } from '../contract';
import builtIn from './stories.data.json';

export type Verdict = 'Yes' | 'No' | 'Unknown';

/** A candidate statement, and the question that tests it. */
export interface Card {
  statement: string;
  question: string;
}

export interface Story {
  /** The scene that the player is told. */
  surface: string;
  /** The solution. */
  bottom: string;
  facts: Card[];
  herrings: Card[];
}

export interface PuzzleTask extends Pick<Story, 'surface' | 'bottom'> {
  cards: (Card & { verdict: Verdict })[];
}

const HELD_OUT_SHARE = 0.25;

const cardsOf = (pairs: string[][]): Card[] =>
  pairs.map(([statement, question]) => ({ statement, question }));

const ASIDES = cardsOf(builtIn.asides);

export const STORIES: Story[] = builtIn.stories.map(({ surface, facts, herrings }) => ({
  surface,
  bottom: facts.map(([statement]) => statement).join(' '),
  facts: cardsOf(facts),
  herrings: cardsOf(herrings),
}));

const text = z.string().min(1);
const cards = z.array(z.object({ statement: text, question: text })).default([]);
const storiesSchema = z
  .array(z.object({ surface: text, bottom: text, facts: cards, herrings: cards }))
  .min(1);

function storiesOf(dataset: Dataset): Story[] {
  const { data } = storiesSchema.safeParse(dataset.content);
  if (!data)
    throw new InputError(`${dataset.name} is not a list of stories, each with a surface and a bottom.`);
  return data;
}

/** The last quarter is for evaluation only. A single story has to serve for both. */
export function splitStories(dataset?: Dataset): Record<Split, Story[]> {
  const stories = dataset ? storiesOf(dataset) : STORIES;
  const kept = Math.floor(stories.length * (1 - HELD_OUT_SHARE));
  return { train: stories.slice(0, Math.max(1, kept)), test: stories.slice(kept) };
}

export function dealTask({ surface, bottom, facts, herrings }: Story, asides: number, rng: Rng): PuzzleTask {
  const judged = (cards: Card[], verdict: Verdict): PuzzleTask['cards'] =>
    cards.map(({ statement, question }) => ({ statement, question, verdict }));
  const idle = rng.shuffled(ASIDES).slice(0, asides);
  const cards = [...judged(facts, 'Yes'), ...judged(herrings, 'No'), ...judged(idle, 'Unknown')];
  return { surface, bottom, cards: rng.shuffled(cards) };
}
