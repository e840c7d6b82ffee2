/** Which rollouts a filter lets through. Fields are in memory, and text is read again. */
import { InputError } from '../../core/errors';
import type { Group } from '../../core/rollout';
import { folded, toNumber } from '../read/values';
import type { GroupFacts } from '../diagnose/facts';
import { readingOf, type Named, type Reading } from '../diagnose/measures';
import { findIn, parseFilter, textsOf, type FieldTerm, type TextTerm } from './filter';
import type { Opened } from './open';
import { chunked, type Pause } from './pass';

/** Runs a user's own regular expression. The page does that in a worker of its own, so that a slow one can be ended. */
export type Finder = (...given: Parameters<typeof findIn>) => string[][] | Promise<string[][]>;

/** By group index: the places of the rollouts that match. */
export type Matches = Map<number, number[]>;

const ORDERS: Record<string, (a: number, b: number) => boolean> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

function testOf({ field, operator, value, isNegated }: FieldTerm, catalogue: Named[]): Reading {
  const named =
    catalogue.find(({ name }) => name === field) ??
    catalogue.find(({ name }) => folded(name) === folded(field));
  if (!named)
    throw new InputError(
      `There is no field "${field}". To look for this text, put it in quotes. The fields are ${catalogue
        .slice(0, 30)
        .map(({ name }) => name)
        .join(', ')}.`,
    );
  const [read, number, text] = [readingOf(named.name), toNumber(value), value.toLowerCase()];
  if (operator in ORDERS && number === undefined)
    throw new InputError(`${field}${operator} needs a number, not "${value}".`);
  return (rollout, group) => {
    const own = read(rollout, group);
    const holds = ORDERS[operator]
      ? own !== undefined && ORDERS[operator](Number(own), number!)
      : (typeof own === 'string'
          ? own.toLowerCase() === text
          : own !== undefined && Number(own) === number) ===
        (operator === '=');
    return holds !== isNegated;
  };
}

const MOST_REMEMBERED = 8;
const MOST_MARKED = 20;

export class Matcher {
  /** By term, then by group index: whether each rollout has it. */
  private readonly remembered = new Map<string, Map<number, boolean[]>>();

  constructor(
    private readonly log: Opened,
    private readonly find: Finder = findIn,
  ) {}

  /** By rollout, the turns in which the term is found, and what was found there. */
  private async search(
    groups: Group[],
    { place, pattern, isRegular }: TextTerm,
    most: number,
  ): Promise<{ turn: number; found: string[] }[][][]> {
    const texts = groups.map(({ id, rollouts }) =>
      rollouts.map((rollout) => [
        ...textsOf(rollout, place),
        ...(place === 'any' ? [{ turn: -1, text: id }] : []),
      ]),
    );
    const found = await (isRegular ? this.find : findIn)(
      pattern,
      texts.flat(2).map(({ text }) => text),
      most,
    );
    let next = 0;
    return texts.map((rollouts) =>
      rollouts.map((own) =>
        own.map(({ turn }) => ({ turn, found: found[next++] })).filter((hit) => hit.found.length > 0),
      ),
    );
  }

  private knownOf({ place, pattern }: TextTerm): Map<number, boolean[]> {
    const key = `${place} ${pattern}`;
    const known = this.remembered.get(key) ?? new Map();
    this.remembered.delete(key);
    if (this.remembered.size >= MOST_REMEMBERED) this.remembered.delete(this.remembered.keys().next().value!);
    return this.remembered.set(key, known).get(key)!;
  }

  async matches(filter: string, groups: GroupFacts[], catalogue: Named[], pause?: Pause): Promise<Matches> {
    const terms = parseFilter(filter);
    const tests = terms.filter((term) => 'field' in term).map((term) => testOf(term, catalogue));
    const matches: Matches = new Map();
    for (const group of groups) {
      const places: number[] = [];
      group.rollouts.forEach(
        (rollout, place) => tests.every((test) => test(rollout, group)) && places.push(place),
      );
      if (places.length > 0) matches.set(group.index, places);
    }
    const sought = terms
      .filter((term) => 'place' in term)
      .map((term) => ({ term, known: this.knownOf(term) }));
    const unread = [...matches.keys()].filter((index) => sought.some(({ known }) => !known.has(index)));
    let done = 0;
    for (const chunk of chunked(
      this.log,
      unread.map((index) => [index]),
    )) {
      const told = await this.log.withText(chunk);
      for (const { term, known } of sought)
        (await this.search(told, term, 1)).forEach((rollouts, at) =>
          known.set(
            chunk[at],
            rollouts.map((hits) => hits.length > 0),
          ),
        );
      await pause?.((done += chunk.length) / unread.length);
    }
    for (const [index, places] of sought.length > 0 ? matches : []) {
      const left = places.filter((place) =>
        sought.every(({ term, known }) => known.get(index)![place] !== term.isNegated),
      );
      if (left.length > 0) matches.set(index, left);
      else matches.delete(index);
    }
    return matches;
  }

  /** Where a group's text has what the filter looks for: the cells, as [rollout, turn], and the words to mark. */
  async hits(filter: string, group: Group): Promise<{ cells: [number, number][]; words: string[] }> {
    const cells: [number, number][] = [];
    const words = new Set<string>();
    for (const term of parseFilter(filter)) {
      if ('field' in term || term.isNegated) continue;
      const [rollouts] = await this.search([group], term, MOST_MARKED);
      for (const [rollout, hits] of rollouts.entries())
        for (const { turn, found } of hits.filter(({ turn }) => turn >= 0)) {
          cells.push([rollout, turn]);
          for (const word of found)
            if (word.trim() && words.size < 10 * MOST_MARKED) words.add(word.slice(0, 500));
        }
    }
    return { cells, words: [...words] };
  }
}
