export function sum(values: ArrayLike<number>): number {
  let total = 0;
  // It is given arrays of many kinds, for which an iterator would be built each time.
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

/** A ratio that is 0, not NaN, when there is nothing to divide by. */
export function ratio(numerator: number, denominator: number): number {
  return denominator === 0 ? 0 : numerator / denominator;
}

export function mean(values: readonly number[]): number {
  return ratio(sum(values), values.length);
}

export function maximum(values: Iterable<number>, floor = -Infinity): number {
  let largest = floor;
  for (const value of values) largest = Math.max(largest, value);
  return largest;
}

/** The largest absolute value, which is 0 if there is none. */
export function largestSize(values: number[]): number {
  return maximum(values.map(Math.abs), 0);
}

export function longestLength(lists: ArrayLike<unknown>[]): number {
  return lists.reduce((most, { length }) => Math.max(most, length), 0);
}

export function minimum(values: Iterable<number>): number {
  let least = Infinity;
  for (const value of values) least = Math.min(least, value);
  return least;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** Five digits are more than any view shows, and halve the size of what is stored. */
export function rounded(value: number): number {
  return Number(value.toPrecision(5));
}

export function range(length: number): number[] {
  // Rollouts call this often, and Array.from is several times slower.
  const indices: number[] = [];
  for (let index = 0; index < length; index++) indices.push(index);
  return indices;
}

/** Typed arrays, one after another. */
export function joined<Values extends Float32Array | Int32Array>(parts: Values[]): Values {
  const whole = new (parts[0].constructor as new (length: number) => Values)(
    sum(parts.map((part) => part.length)),
  );
  let start = 0;
  for (const part of parts) {
    whole.set(part, start);
    start += part.length;
  }
  return whole;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index] * b[index];
  return total;
}

/** Adds to `total` itself. */
export function addTo(total: Float32Array, more: Float32Array): void {
  for (let at = 0; at < total.length; at++) total[at] += more[at];
}
