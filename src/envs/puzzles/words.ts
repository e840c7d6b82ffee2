import { ratio } from '../../core/math';

const FUNCTION_WORDS = new Set(
  `a an the is are was were be been being do does did has have had will would can could it its he she they his her their
  him them to of in on at by for from with and or but that this there as so any some anyone someone`.split(
    /\s+/,
  ),
);

/** Lower-case, without function words and common endings. */
export function contentWords(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const kept = words.filter((word) => word !== 's' && !FUNCTION_WORDS.has(word));
  return new Set(kept.map((word) => word.replace(/(?<=...)(ing|ed|es|e|s)$/, '')));
}

export function sharedWords(one: Set<string>, other: Set<string>): number {
  return [...one].filter((word) => other.has(word)).length;
}

/** The words in both, as a share of the words in either. */
export function jaccard(one: Set<string>, other: Set<string>): number {
  const shared = sharedWords(one, other);
  return ratio(shared, one.size + other.size - shared);
}
