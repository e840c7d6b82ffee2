import { ratio } from '../../core/math';

/** Words and pairs of neighbouring words, so that order counts: "1 0 1" differs from "0 1 1". */
function termCounts(text: string): Map<string, number> {
  const words =
    text
      .replace(/<\/?\w+>/g, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+(?:\.\p{N}+)?/gu) ?? [];
  const pairs = ['', ...words].map((word, index) => `${word} ${words[index] ?? ''}`);
  const counts = new Map<string, number>();
  for (const term of [...words, ...pairs]) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

function dot(one: Map<string, number>, other: Map<string, number>): number {
  let total = 0;
  for (const [term, count] of one) total += count * (other.get(term) ?? 0);
  return total;
}

interface Terms {
  counts: Map<string, number>;
  length: number;
}

/** Each action is held against every earlier one, and a model's may be long. */
const recent = new Map<string, Terms>();
const MOST_RECENT = 512;

function termsOf(text: string): Terms {
  let terms = recent.get(text);
  if (!terms) {
    if (recent.size === MOST_RECENT) recent.clear();
    const counts = termCounts(text);
    recent.set(text, (terms = { counts, length: Math.sqrt(dot(counts, counts)) }));
  }
  return terms;
}

/** The cosine of two texts' term counts. It sees wording, not meaning. */
export function lexicalSimilarity(one: string, other: string): number {
  const [a, b] = [termsOf(one), termsOf(other)];
  return ratio(dot(a.counts, b.counts), a.length * b.length);
}
