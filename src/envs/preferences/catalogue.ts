import { dot, range } from '../../core/math';
import type { Rng } from '../../core/rng';
import type { PreferencesOptions } from './options';
import type { Vector } from './vectors';

export const ATTRIBUTES = ['action', 'comedy', 'drama', 'romance', 'mystery', 'music', 'fantasy', 'history'];

/** The estimate of somebody who knows nothing. */
export const FLAT: Vector = ATTRIBUTES.map(() => 0.5);

export interface Movie {
  name: string;
  scores: Vector;
}

export interface ViewerTask {
  weights: Vector;
  seen: Movie[];
  /** To recommend from. Empty in PreferenceEstimation. */
  unseen: Movie[];
}

// No title holds a digit or another title, as questions are read by looking for both.
const FIRST_WORDS = 'Amber Brave Copper Distant Early Frozen Golden Hidden Iron Jade Kind'.split(' ');
const SECOND_WORDS = 'Harbour Orchard Signal Voyage Lantern Meadow Riddle Summit'.split(' ');

/** Different for every index below 88, as the two lists' lengths share no factor. */
function title(index: number): string {
  return `${FIRST_WORDS[index % FIRST_WORDS.length]} ${SECOND_WORDS[index % SECOND_WORDS.length]}`;
}

const drawVector = (rng: Rng, steps: number): number[] => ATTRIBUTES.map(() => rng.integer(0, steps) / steps);

export type CatalogueOptions = Pick<PreferencesOptions, 'seen' | 'sampling'> & { unseen?: number };

function drawReferences(weights: Vector, { seen, sampling }: CatalogueOptions, rng: Rng): Vector[] {
  const drawn = range(sampling === 'uniform' ? seen : 3 * seen).map(() => drawVector(rng, 10));
  if (sampling === 'uniform') return drawn;
  drawn.sort((one, other) => dot(other, weights) - dot(one, weights));
  const best = sampling === 'favourites' ? seen : Math.ceil(seen / 2);
  // Shuffled, or the order of the list would give the ranking away.
  return rng.shuffled(drawn.toSpliced(best, 2 * seen));
}

export function drawViewer(options: CatalogueOptions, rng: Rng): ViewerTask {
  const weights = drawVector(rng, 100);
  const unseen = range(options.unseen ?? 0).map(() => drawVector(rng, 10));
  const all = [...drawReferences(weights, options, rng), ...unseen];
  const movies = all.map((scores, index) => ({ name: title(index), scores }));
  return { weights, seen: movies.slice(0, options.seen), unseen: movies.slice(options.seen) };
}
