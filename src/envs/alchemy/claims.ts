import { cached } from '../../core/lists';
import { range } from '../../core/math';
import type { Claim } from '../../core/rollout';
import { pairsOf, productOf, type Element, type Graph, type Recipe } from './graph';
import { pairName } from './text';

/** In place of an element: the pair makes nothing. */
export const NOTHING = -1;

/** Two elements, and all that a note could say of them. */
export interface Pair {
  index: number;
  first: number;
  second: number;
  subject: string;
  /** The tier of what it would make, or undefined where the rules say that it makes nothing. */
  makesTier?: number;
  claims: { claim: Claim; product: number }[];
}

export interface PairTable {
  pairs: Pair[];
  bySubject: Map<string, Pair>;
}

function tabulatePairs(elements: Element[]): PairTable {
  const all = range(elements.length);
  const pairs = pairsOf(all).map(([first, second], index): Pair => {
    const subject = pairName([elements[first].name, elements[second].name]);
    const { tier } = elements[first];
    const products = all.filter((element) => elements[element].tier === tier + 1);
    if (elements[second].tier !== tier || products.length === 0)
      return { index, first, second, subject, claims: [] };
    const claims = [...products, NOTHING].map((product) => {
      // Longer than any element's name, so the two cannot be confused.
      const value = product === NOTHING ? 'nothing' : elements[product].name;
      return { product, claim: { subject, value, text: `${subject} makes ${value}` } };
    });
    return { index, first, second, subject, makesTier: tier + 1, claims };
  });
  return { pairs, bySubject: new Map(pairs.map((pair) => [pair.subject, pair])) };
}

const tables = new WeakMap<Element[], PairTable>();

/** Built once for all the episodes that share these elements. */
export function pairTable(elements: Element[]): PairTable {
  return cached(tables, elements, () => tabulatePairs(elements));
}

/** What a note says that each pair makes. Claims about other elements are left out. */
export function readClaims(
  note: readonly Claim[],
  elements: Element[],
): { pair: Pair; product: number; text: string }[] {
  return note.flatMap(({ subject, value, text }) => {
    const pair = pairTable(elements).bySubject.get(subject);
    const product = pair?.claims.find(({ claim }) => claim.value === value)?.product;
    return pair && product !== undefined ? { pair, product, text } : [];
  });
}

export interface CheckedClaim extends Recipe {
  text: string;
  holds: boolean;
}

/** A note's claims held against the real recipes. For the board: the agent never sees this. */
export function checkClaims(note: readonly Claim[], { elements, recipes }: Graph): CheckedClaim[] {
  return readClaims(note, elements).map(({ pair: { first, second }, product, text }) => {
    const holds = product === (productOf(recipes, first, second) ?? NOTHING);
    return { first, second, product, text, holds };
  });
}
