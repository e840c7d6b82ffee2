import { expect } from 'vitest';

/** For `toEqual`: nested arrays of numbers, each to so many decimals. */
export const near = (expected, digits = 4) =>
  Array.isArray(expected) ? expected.map((one) => near(one, digits)) : expect.closeTo(expected, digits);
