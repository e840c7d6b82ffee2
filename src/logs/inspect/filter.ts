/** The filter's language: `conftest.py -tool:run_tests reply:/time ?out/ repo=web reward<0.5`. All terms must hold. */
import { InputError } from '../../core/errors';
import { turnsOf, type Rollout } from '../../core/rollout';
import { UNSPACED } from '../../core/words';

export type Place = 'any' | 'action' | 'reply' | 'prompt' | 'tool';

export interface TextTerm {
  isNegated: boolean;
  place: Place;
  /** A regular expression's source. Case never matters. */
  pattern: string;
  /** The user wrote the expression, so it may be slow. */
  isRegular: boolean;
}

export interface FieldTerm {
  isNegated: boolean;
  field: string;
  operator: string;
  value: string;
}

export type Term = TextTerm | FieldTerm;

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const TERM = new RegExp(
  String.raw`\s*(?<not>-(?=\S))?(?:(?<field>${QUOTED}|[\p{L}_][^\s=<>!:"]*)\s*(?<operator>!=|<=|>=|=|<|>)\s*|(?<place>tool|action|reply|prompt):)?` +
    String.raw`(?:/(?<regular>(?:[^/\\]|\\.)+)/i?(?=\s|$)|(?<whole>~)?(?<text>${QUOTED}(?=\s|$)|\S+))`,
  'guy',
);

const unquoted = (text: string): string =>
  new RegExp(`^${QUOTED}$`).test(text) ? text.slice(1, -1).replace(/\\(["\\])/g, '$1') : text;
const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The text as a term's name or value. */
export function quoted(text: string): string {
  return /^[\p{L}\p{N}_][\p{L}\p{N}\p{M}_.-]*$/u.test(text) ? text : `"${text.replace(/["\\]/g, '\\$&')}"`;
}

/** A letter of a script that puts spaces between its words. The others show no word's end, so there any place will do. */
const SPACED = String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}_])`;

/** In JSON arguments a word may follow a spelled-out line end. */
function wholeWords(text: string): string {
  const letter = /[^ -~]/.test(text) ? SPACED : String.raw`\w`;
  const has = (pattern: string): boolean => new RegExp(pattern, 'u').test(text);
  return (
    (has(`^${letter}`) ? String.raw`(?:(?<!${letter})|(?<=\\[nt]))` : '') +
    escaped(text) +
    (has(`${letter}$`) ? `(?![.'-]?${letter})` : '')
  );
}

/** An accent may be part of its letter or follow it, and the two look the same. */
function inEitherForm(text: string, patternOf: (text: string) => string): string {
  return [...new Set([text, text.normalize('NFC'), text.normalize('NFD')])].map(patternOf).join('|');
}

/** Unicode mode is needed for `\p{…}`, and refuses escapes that people often write, so it is on only then. */
const compiled = (pattern: string): RegExp => new RegExp(pattern, /\\p\{/i.test(pattern) ? 'giu' : 'gi');

export function parseFilter(filter: string): Term[] {
  return [...filter.replace(/[“”]/g, '"').matchAll(TERM)].map(({ groups }): Term => {
    const { not, field, operator, place = 'any', regular, whole, text } = groups!;
    const isNegated = not !== undefined;
    if (text?.startsWith('"') && unquoted(text) === text)
      throw new InputError(`The quotes in ${text} do not close.`);
    if (field)
      return {
        isNegated,
        field: unquoted(field),
        operator,
        value: regular ? `/${regular}/` : unquoted(text),
      };
    try {
      compiled(regular ?? '');
    } catch (error) {
      throw new InputError(`${(error as Error).message}.`);
    }
    const plain = (own: string): string =>
      place === 'tool' ? `^${escaped(own)}$` : whole ? wholeWords(own) : escaped(own);
    return {
      isNegated,
      place: place as Place,
      pattern: regular ?? inEitherForm(unquoted(text), plain),
      isRegular: regular !== undefined,
    };
  });
}

/** A rollout's texts of one kind, each with the turn that it belongs to. A reply belongs to the turn that it answers. */
export function textsOf(rollout: Rollout, place: Place): { turn: number; text: string }[] {
  if (place === 'any')
    return (['prompt', 'action', 'reply'] as const).flatMap((own) => textsOf(rollout, own));
  const turns = turnsOf(rollout);
  if (place === 'tool')
    return turns.flatMap(({ calls = [], masked }, turn) =>
      masked ? [] : calls.map(({ name }) => ({ turn, text: name })),
    );
  if (place === 'action')
    return turns.flatMap(({ reasoning, action, masked }, turn) =>
      masked && action === '' ? [] : { turn, text: reasoning ? `${reasoning}\n${action}` : action },
    );
  if (place === 'prompt')
    return [
      { turn: 0, text: turns[0]?.observation ?? '' },
      { turn: 0, text: rollout.episodes[0]?.rules ?? '' },
    ];
  const replies = turns.slice(1).map(({ observation }, turn) => ({ turn, text: observation }));
  const closing = rollout.episodes.at(-1)?.closing;
  return closing ? [...replies, { turn: turns.length - 1, text: closing }] : replies;
}

/** Up to `most` matches in each text. */
export function findIn(pattern: string, texts: string[], most: number): string[][] {
  const expression = compiled(pattern);
  return texts.map((text) => {
    const found: string[] = [];
    for (const [match] of text.matchAll(expression)) if (found.push(match) === most) break;
    return found;
  });
}
