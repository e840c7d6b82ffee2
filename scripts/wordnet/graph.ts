/** WordNet's nouns as a graph, and its named entities as passages. */
import { normaliseName } from '../../src/envs/search/words';
import type { WordNetEntry } from '../../src/envs/search/wordnet';

const PERSON_FILE = 18;
const POINTERS = { '@i': 'instanceOf', '@': 'kindOf', '#p': 'partOf' } as const;
type Relation = (typeof POINTERS)[keyof typeof POINTERS];

export type Synset = { names: string[]; description: string; isPerson: boolean } & Record<Relation, Synset[]>;

/** The licence is the numbered lines at the head of every data file. */
export function readNotice(file: string): string {
  return [...file.matchAll(/^ {2}\d+ (.*)$/gm)].map(([, line]) => `${line.trimEnd()}\n`).join('');
}

/** A line: offset, file, part of speech, count of words, words with ids, count of pointers, pointers | gloss */
export function readSynsets(file: string): Synset[] {
  const synsets = new Map<string, Synset>();
  const links: [Synset, Relation, string][] = [];
  for (const [, head, gloss] of file.matchAll(/^(\d.*?) \| (.*)$/gm)) {
    const [offset, lexicalFile, , wordCount, ...rest] = head.split(' ');
    const words = rest.splice(0, 2 * parseInt(wordCount, 16)).filter((_, index) => index % 2 === 0);
    const synset: Synset = {
      names: words.map((word) => word.replaceAll('_', ' ')),
      description: gloss.trim(),
      isPerson: Number(lexicalFile) === PERSON_FILE,
      instanceOf: [],
      kindOf: [],
      partOf: [],
    };
    synsets.set(offset, synset);
    for (let at = 1; at < rest.length; at += 4) {
      const relation = POINTERS[rest[at] as keyof typeof POINTERS];
      if (relation) links.push([synset, relation, rest[at + 1]]);
    }
  }
  for (const [synset, relation, offset] of links) synset[relation].push(synsets.get(offset)!);
  return [...synsets.values()];
}

/** The synsets given, and all that the relation leads to from them. */
export function closure(start: Synset[], relation: Relation): Synset[] {
  const reached = new Set(start);
  for (const synset of reached) for (const next of synset[relation]) reached.add(next);
  return [...reached];
}

const listed = (synsets: Synset[]): string => synsets.map(({ names }) => names[0]).join(', ');

/** People are filed under their surname, so their title is the first name that ends with it. */
function plainTitle({ names, isPerson }: Synset): string {
  return (isPerson && names.find((name) => name.endsWith(` ${names[0]}`))) || names[0];
}

/** A title that is also another entity's name gets a qualifier, so that a title names one entity only. */
export function entriesOf(entities: Synset[]): WordNetEntry[] {
  const bearers = new Map<string, number>();
  for (const { names } of entities) {
    for (const name of new Set(names.map(normaliseName))) bearers.set(name, (bearers.get(name) ?? 0) + 1);
  }
  const taken = new Set(bearers.keys());
  return entities.map((entity) => {
    const { names, description, instanceOf, partOf } = entity;
    const plain = plainTitle(entity);
    let title = plain;
    if (bearers.get(normaliseName(plain))! > 1) {
      const qualifier = (partOf[0] ?? instanceOf[0]).names[0];
      title = `${plain} (${qualifier})`;
      for (let count = 2; taken.has(normaliseName(title)); count++)
        title = `${plain} (${qualifier} ${count})`;
      taken.add(normaliseName(title));
    }
    const others = names.filter((name) => !` ${plain} `.includes(` ${name} `));
    const text = [
      `${description}.`,
      others.length > 0 && `Also: ${others.join(', ')}.`,
      `Kind: ${listed(instanceOf)}.`,
      partOf.length > 0 && `Part of: ${listed(partOf)}.`,
    ];
    return [title, names, text.filter(Boolean).join(' ')];
  });
}
