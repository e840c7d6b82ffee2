/** The questions that both movie tasks share. They differ only in what the answer is. */
import { dot } from '../../core/math';
import type { Asked, Inquiry, Seen } from '../inquiry/game';
import { ATTRIBUTES, FLAT, type Movie, type ViewerTask } from './catalogue';
import { cosine, squaredDistance, type Vector } from './vectors';

export type Catalogue = Pick<ViewerTask, 'seen' | 'unseen'>;

export interface Comparison {
  /** Indices of two seen movies. */
  pair: [number, number];
  /** Whether the first is preferred. */
  verdict: 'Yes' | 'No' | 'Equal';
}

export type ViewerSeen = Seen<Catalogue, Comparison>;

export interface ViewerPicture {
  weights: Vector;
  /** The last valid estimate. */
  estimate: Vector | null;
  last?: { names: string[]; verdict: Comparison['verdict'] };
  /** The unseen movies, with their worth by the true weights and by the estimate. */
  ranking: { name: string; worth: number; estimated: number }[];
}

/** Utilities closer than this differ by rounding alone. */
export const TIE = 1e-9;

export function writeQuestion(estimate: Vector, first: Movie, second: Movie): string {
  return `Guess: ${estimate.join(', ')}\nQuestion: Would you prefer ${first.name} over ${second.name}?`;
}

/** Every number in the text, if there is one for each attribute. */
export function readEstimate(body: string): Vector | undefined {
  const numbers = body.match(/-?(?:\d+(?:\.\d+)?|\.\d+)(?:e-?\d+)?/g)?.map(Number) ?? [];
  return numbers.length === ATTRIBUTES.length && Number.isFinite(dot(numbers, numbers)) ? numbers : undefined;
}

function readPair(body: string, seen: Movie[]): Comparison['pair'] | undefined {
  const text = body.toLowerCase();
  const places = seen.map(({ name }) => text.indexOf(name.toLowerCase()));
  const named = [...places.keys()].filter((index) => places[index] >= 0);
  if (named.length !== 2) return undefined;
  return places[named[0]] < places[named[1]] ? [named[0], named[1]] : [named[1], named[0]];
}

export class Interview {
  /** The last valid estimate. */
  estimate: Vector | undefined;
  private last: Comparison | undefined;

  constructor(
    private readonly task: ViewerTask,
    private readonly turns: number,
  ) {}

  /** The cosine of the estimate with the truth. Until there is one, of the flat estimate. */
  similarity(): number {
    return cosine(this.estimate ?? FLAT, this.task.weights);
  }

  inquiry(
    ending: Pick<Inquiry<never, never, never>, 'score' | 'metrics'>,
  ): Inquiry<Catalogue, Comparison, ViewerPicture> {
    const { seen, unseen } = this.task;
    return {
      given: { seen, unseen },
      ask: (body, turn) => {
        // The last question carries the order to answer, so no rule is checked on it.
        const signals = { ...this.revise(readEstimate(body)), exempt: turn === this.turns - 2 };
        this.last = this.compare(readPair(body, seen));
        return { feedback: this.last ?? 'invalid', signals };
      },
      measure: () => this.similarity(),
      picture: () => this.picture(),
      ...ending,
    };
  }

  /** Progress is known from the second estimate on. An invalid one stalls, and moves nothing. */
  private revise(estimate: Vector | undefined): Asked<Comparison>['signals'] {
    const previous = this.estimate;
    const similarity = this.similarity();
    this.estimate = estimate ?? previous;
    if (!previous) return {};
    return {
      stalled: this.similarity() <= similarity,
      move: Math.sqrt(squaredDistance(this.estimate!, previous)),
    };
  }

  private compare(pair: Comparison['pair'] | undefined): Comparison | undefined {
    if (!pair) return undefined;
    const { seen, weights } = this.task;
    const margin = dot(seen[pair[0]].scores, weights) - dot(seen[pair[1]].scores, weights);
    return { pair, verdict: margin > TIE ? 'Yes' : margin < -TIE ? 'No' : 'Equal' };
  }

  private picture(): ViewerPicture {
    const { task, last, estimate } = this;
    return {
      weights: task.weights,
      estimate: estimate ?? null,
      last: last && { names: last.pair.map((index) => task.seen[index].name), verdict: last.verdict },
      ranking: task.unseen.map(({ name, scores }) => ({
        name,
        worth: dot(scores, task.weights),
        estimated: dot(scores, estimate ?? FLAT),
      })),
    };
  }
}
