import { cached, counted } from '../../core/lists';
import { mean } from '../../core/math';
import type { Passage } from './questionSet';
import { keywordsOf, termOf } from './terms';

const K1 = 0.9;
const B = 0.4;
export const TOP_K = 5;
const MAX_CACHED_QUERIES = 200_000;

/** The passages that hold a term, and what the term adds to the score of each. */
interface Postings {
  passages: number[];
  scores: number[];
}

/** score = Σ_terms ln(1 + (N − n + ½) / (n + ½)) · f (k₁ + 1) / (f + k₁ (1 − b + b · length / mean length)) */
export class Bm25 {
  private readonly postings = new Map<string, Postings>();
  private readonly totals: Float64Array;
  private readonly cache = new Map<string, readonly number[]>();

  constructor(passages: readonly Passage[]) {
    const documents = passages.map(({ title, text }) => keywordsOf(`${title} ${text}`).map(termOf));
    const meanLength = mean(documents.map((terms) => terms.length));
    documents.forEach((terms, passage) => {
      const damping = K1 * (1 - B + (B * terms.length) / meanLength);
      for (const [term, count] of counted(terms)) {
        const postings = cached(this.postings, term, () => ({ passages: [], scores: [] }));
        postings.passages.push(passage);
        postings.scores.push((count * (K1 + 1)) / (count + damping));
      }
    });
    for (const postings of this.postings.values()) {
      const holders = postings.passages.length;
      const rarity = Math.log(1 + (passages.length - holders + 0.5) / (holders + 0.5));
      postings.scores = postings.scores.map((score) => score * rarity);
    }
    this.totals = new Float64Array(passages.length);
  }

  /** The indexes of the best passages, best first. */
  search(query: string): readonly number[] {
    if (this.cache.size === MAX_CACHED_QUERIES) this.cache.clear();
    return cached(this.cache, query, () => this.rank(query).map((hit) => hit.passage));
  }

  /** Of two equal scores, the earlier passage comes first. */
  rank(query: string): { passage: number; score: number }[] {
    const { totals } = this;
    const lists = [...new Set(keywordsOf(query).map(termOf))].flatMap(
      (term) => this.postings.get(term) ?? [],
    );
    for (const { passages, scores } of lists) {
      for (let index = 0; index < passages.length; index++) totals[passages[index]] += scores[index];
    }
    const best: { passage: number; score: number }[] = [];
    for (const { passages } of lists) {
      for (const passage of passages) {
        const score = totals[passage];
        if (score === 0) continue;
        totals[passage] = 0;
        let place = best.length;
        while (place > 0 && (score - best[place - 1].score || best[place - 1].passage - passage) > 0) place--;
        if (place === TOP_K) continue;
        best.splice(place, 0, { passage, score });
        if (best.length > TOP_K) best.pop();
      }
    }
    return best;
  }
}
