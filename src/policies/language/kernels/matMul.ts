import type * as tf from '@tensorflow/tfjs';
import { defineVec4Kernel, unrolled } from './define';

/** What is done to the product while it is still in registers. The order is that of `assembly/matMul.ts`. */
const FINISHES = {
  none: (total: string) => total,
  relu: (total: string) => `max(${total}, vec4f())`,
  add: (total: string, at: string) => `${total} + extra[${at}]`,
  wherePositive: (total: string, at: string) => `select(vec4f(), ${total}, extra[${at}] > vec4f())`,
};

/** A thread holds a tile of 8 by 8, so that each vec4 that it loads is used eight times. */
const TILE = 8;
const eachSum = (line: (row: number, half: number) => string): string =>
  unrolled(TILE, (row) => unrolled(2, (half) => line(row, half)));

const PRODUCT_BODIES = Object.values(FINISHES).map(
  (finish) => `
    let column = index % (uniforms.columns / 2) * 2;
    let first = index / (uniforms.columns / 2) * ${TILE};
    ${unrolled(TILE, (row) => `let row${row} = min(first + ${row}, uniforms.rows - 1);`)}
    ${eachSum((row, half) => `var sum${row}${half} = vec4f();`)}
    for (var v4 = 0; v4 < uniforms.inner; v4++) {
      ${unrolled(2, (half) => `let w${half} = mat4x4f(${unrolled(4, (lane) => `w[(4 * v4 + ${lane}) * uniforms.columns + column + ${half}]`, ', ')});`)}
      ${unrolled(TILE, (row) => `let a${row} = a[row${row} * uniforms.stride + v4];`)}
      ${eachSum((row, half) => `sum${row}${half} += w${half} * a${row};`)}
    }
    ${eachSum((row, half) => {
      const at = `row${row} * uniforms.columns + column + ${half}`;
      return `result[${at}] = ${finish(`sum${row}${half}`, at)};`;
    })}`,
);

const product = defineVec4Kernel('matMul', ['a', 'w', 'extra?'], ({ a, w }, { finish }) => {
  const [rows, columns] = [a.shape[0], w.shape[1]];
  return {
    shape: [rows, columns],
    threads: (Math.ceil(rows / TILE) * columns) / TILE,
    uniforms: { rows, inner: w.shape[0] / 4, columns: columns / 4, stride: a.shape[1] / 4, finish },
    body: () => PRODUCT_BODIES[finish],
  };
});

/** a · w. If `a` has more columns than `w` has rows, the rest are passed over. */
export function matMul(
  a: tf.Tensor,
  w: tf.Tensor,
  finish: keyof typeof FINISHES = 'none',
  extra?: tf.Tensor,
): tf.Tensor {
  return product({ a, w, extra }, { finish: Object.keys(FINISHES).indexOf(finish) });
}

const OUTER_BODY = `
  let tiles = uniforms.inner * uniforms.columns / 4;
  let part = index / tiles;
  let column = index % (uniforms.columns / 2) * 2;
  let first = index % tiles / (uniforms.columns / 2) * 2;
  ${eachSum((row, half) => `var sum${row}${half} = vec4f();`)}
  for (var row = borders[part]; row < borders[part + 1]; row++) {
    ${unrolled(2, (half) => `let a${half} = a[row * uniforms.stride + first + ${half}];`)}
    ${unrolled(2, (half) => `let dy${half} = dy[row * uniforms.columns + column + ${half}];`)}
    ${eachSum((row, half) => `sum${row}${half} += a${row >> 2}[${row & 3}] * dy${half};`)}
  }
  let corner = 4 * (part * uniforms.inner + first) * uniforms.columns + column;
  ${eachSum((row, half) => `result[corner + ${row} * uniforms.columns + ${half}] = sum${row}${half};`)}`;

/** aᵀ · dy over the first `inner` columns of `a`, flat, for each part of the rows. */
export const weightGrad = defineVec4Kernel(
  'weightGrad',
  ['a', 'dy', 'borders'],
  ({ a, dy, borders }, { inner }) => {
    const [parts, columns] = [borders.shape[0] - 1, dy.shape[1]];
    return {
      shape: [parts, inner * columns],
      threads: (parts * inner * columns) / TILE ** 2,
      uniforms: { parts, inner: inner / 4, columns: columns / 4, stride: a.shape[1]! / 4 },
      body: () => OUTER_BODY,
    };
  },
);
