function scramble(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
  return (x ^ (x >>> 15)) >>> 0;
}

const GOLDEN_STEP = 0x9e3779b9;

/** The seed of an independent stream, named by a path such as ('train', update, group). */
export function deriveSeed(seed: number, ...path: (number | string)[]): number {
  let state = scramble(seed + GOLDEN_STEP);
  for (const character of path.join('/')) state = scramble(state + GOLDEN_STEP + character.charCodeAt(0));
  return state;
}

/** SplitMix32. All randomness in the lab comes from one of these. */
export class Rng {
  private state = 0;

  constructor(seed: number) {
    this.reseed(seed);
  }

  reseed(seed: number): void {
    this.state = scramble(seed) | 0;
  }

  /** Uniform on [0, 1). */
  next(): number {
    this.state = (this.state + GOLDEN_STEP) | 0;
    return scramble(this.state) / 2 ** 32;
  }

  /** What `next` will give after so many calls. */
  peek(ahead: number): number {
    return scramble((this.state + Math.imul(ahead + 1, GOLDEN_STEP)) | 0) / 2 ** 32;
  }

  uniform(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  /** Both ends included. */
  integer(low: number, high: number): number {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  pick<T>(items: readonly T[]): T {
    return items[this.integer(0, items.length - 1)];
  }

  /** An index among the first `count`, drawn in proportion to its weight. */
  weighted(weights: ArrayLike<number>, count = weights.length): number {
    let total = 0;
    for (let index = 0; index < count; index++) total += weights[index];
    let remaining = this.next() * total;
    for (let index = 0; index < count - 1; index++) {
      remaining -= weights[index];
      if (remaining < 0) return index;
    }
    return count - 1;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let index = result.length - 1; index > 0; index--) {
      const other = this.integer(0, index);
      [result[index], result[other]] = [result[other], result[index]];
    }
    return result;
  }
}
