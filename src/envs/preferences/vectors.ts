import { dot, ratio } from '../../core/math';

export type Vector = readonly number[];

/** one + amount · other */
export function plus(one: Vector, amount: number, other: Vector): number[] {
  return one.map((value, index) => value + amount * other[index]);
}

export function squaredDistance(one: Vector, other: Vector): number {
  const difference = plus(one, -1, other);
  return dot(difference, difference);
}

export function cosine(one: Vector, other: Vector): number {
  return ratio(dot(one, other), Math.sqrt(dot(one, one) * dot(other, other)));
}

/** Of length 1, or all 0 for a vector that is. */
export function unit(vector: Vector): number[] {
  const length = Math.sqrt(dot(vector, vector));
  return vector.map((value) => ratio(value, length));
}
