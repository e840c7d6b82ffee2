import { ratio, sum } from '../../core/math';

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

/** The cosine of two texts' term counts. It sees wording, not meaning. */
export function lexicalSimilarity(one: string, other: string): number {
  const [a, b] = [termCounts(one), termCounts(other)];
  const dot = (x: typeof a, y: typeof a): number =>
    sum([...x].map(([term, count]) => count * (y.get(term) ?? 0)));
  return ratio(dot(a, b), Math.sqrt(dot(a, a) * dot(b, b)));
}
