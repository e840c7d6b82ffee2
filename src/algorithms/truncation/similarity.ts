import { counted } from '../../core/lists';
import { ratio } from '../../core/math';
import { spacedOut } from '../../core/words';

/** Words and pairs of neighbouring words, so that order counts: "1 0 1" differs from "0 1 1". */
function termCounts(text: string): Map<string, number> {
  const words =
    spacedOut(text.replace(/<\/?\w+>/g, ' ').toLowerCase(), ' ').match(
      /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:\.\p{N}+)?/gu,
    ) ?? [];
  const pairs = ['', ...words].map((word, index) => `${word} ${words[index] ?? ''}`);
  return counted([...words, ...pairs]);
}

function dot(one: Map<string, number>, other: Map<string, number>): number {
  let total = 0;
  for (const [term, count] of one) total += count * (other.get(term) ?? 0);
  return total;
}

/** Texts by their terms, so that a new one is compared only through the terms that it shares. */
export class TextIndex {
  /** By term: a text's number, the term's count in it, the next text's number, and so on. */
  private readonly postings = new Map<string, number[]>();
  private readonly lengths: number[] = [];

  /** Adds the text, and returns the cosine of its term counts with each earlier one's. That sees wording, not meaning. */
  add(text: string): Float64Array {
    const counts = termCounts(text);
    const length = Math.sqrt(dot(counts, counts));
    const products = new Float64Array(this.lengths.length);
    for (const [term, count] of counts) {
      const list = this.postings.get(term) ?? this.postings.set(term, []).get(term)!;
      for (let at = 0; at < list.length; at += 2) products[list[at]] += count * list[at + 1];
      list.push(this.lengths.length, count);
    }
    this.lengths.push(length);
    return products.map((product, earlier) => ratio(product, this.lengths[earlier] * length));
  }
}
