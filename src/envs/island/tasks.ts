import { range, sum } from '../../core/math';
import type { Rng } from '../../core/rng';
import type { Split } from '../contract';

export const ANIMALS =
  'ant bat cat dog eel fox gnu hen ibis jay kiwi lynx mole newt owl pig quail rat seal toad urchin vole wasp xerus yak zebra'.split(
    ' ',
  );
export const PLACES = 'bay cave cliff dune lake marsh reef wood'.split(' ');

/** What a link leads to: the head again, the next answer of the tail, or an animal that lives elsewhere. */
export const TAGS = ['top', 'deep', 'off'] as const;
export type Tag = (typeof TAGS)[number];

export interface Link {
  tag: Tag;
  place: string;
}

/** The head is on one page, and each answer of the tail on a page of its own. */
export const HEAD = 2;
export const ANSWERS = 12;

export interface IslandTask {
  /** The head, then the tail in the order of its pages. */
  answers: string[];
  /** All other animals, in the order in which `off` pages show them. */
  strangers: string[];
  /** Those of each page, in the order in which pages are opened. */
  links: Link[][];
}

/** A fifth of all sets of answers are kept for testing, so no test question is ever trained on. */
export function splitOf(answers: string[]): Split {
  return sum(answers.map((animal) => ANIMALS.indexOf(animal))) % 5 === 0 ? 'test' : 'train';
}

export function createTask(rng: Rng, turns: number, split: Split): IslandTask {
  let animals: string[];
  do animals = rng.shuffled(ANIMALS);
  while (splitOf(animals.slice(0, ANSWERS)) !== split);
  const linksOfPage = (): Link[] => {
    const places = rng.shuffled(PLACES);
    return rng.shuffled(TAGS).map((tag, index) => ({ tag, place: places[index] }));
  };
  return {
    answers: animals.slice(0, ANSWERS),
    strangers: animals.slice(ANSWERS),
    links: [[{ tag: 'top', place: rng.pick(PLACES) }], ...range(turns - 1).map(linksOfPage)],
  };
}
