/** The kernels that move or rescale whole rows. */
import { defineVec4Kernel } from './define';

/** Row r is the sum of the table's rows ids[r]. A negative id adds nothing. It embeds tokens, and picks rows. */
export const gatherSum = defineVec4Kernel('gatherSum', ['table', 'ids'], ({ table, ids }) => {
  const [rows, window] = ids.shape;
  const vec4s = table.shape[1] / 4;
  return {
    shape: [rows, 4 * vec4s],
    threads: rows * vec4s,
    uniforms: { rows, window, vec4s },
    body: () => `
      var total = vec4f();
      for (var slot = 0; slot < uniforms.window; slot++) {
        let id = ids[index / uniforms.vec4s * uniforms.window + slot];
        if (id >= 0) { total += table[id * uniforms.vec4s + index % uniforms.vec4s]; }
      }
      result[index] = total;`,
  };
});

/** The gradient of the embedding, in parts. Each slot of the window has `words` rows of its own, so no two threads meet. */
export const scatterSum = defineVec4Kernel(
  'scatterSum',
  ['ids', 'dy', 'borders'],
  ({ ids, dy, borders }, { words }) => {
    const [parts, window] = [borders.shape[0] - 1, ids.shape[1]];
    const vec4s = dy.shape[1] / 4;
    return {
      shape: [parts, window * words * 4 * vec4s],
      threads: parts * window * vec4s,
      uniforms: { parts, window, vec4s, words },
      body: () => `
      let v4 = index % uniforms.vec4s;
      let slot = index / uniforms.vec4s % uniforms.window;
      let part = index / uniforms.vec4s / uniforms.window;
      let corner = part * uniforms.window * uniforms.words * uniforms.vec4s + v4;
      for (var word = 0; word < uniforms.words; word++) {
        result[corner + (slot * uniforms.words + word) * uniforms.vec4s] = vec4f();
      }
      for (var row = borders[part]; row < borders[part + 1]; row++) {
        let id = ids[row * uniforms.window + slot];
        if (id >= 0) { result[corner + id * uniforms.vec4s] += dy[row * uniforms.vec4s + v4]; }
      }`,
    };
  },
);

const EACH_VEC4 = 'for (var at = index * uniforms.vec4s; at < (index + 1) * uniforms.vec4s; at++)';

/** RMSNorm: x / √(mean x² + 1e-5). It has no gain, as the matrix after it can learn one. */
export const norm = defineVec4Kernel('norm', ['x'], ({ x }) => ({
  shape: x.shape,
  threads: x.shape[0],
  uniforms: { rows: x.shape[0], vec4s: x.shape[1] / 4 },
  body: () => `
    var squares = 0.0;
    ${EACH_VEC4} { squares += dot(x[at], x[at]); }
    let scale = inverseSqrt(squares / f32(4 * uniforms.vec4s) + 1e-5);
    ${EACH_VEC4} { result[at] = x[at] * scale; }`,
}));

/** dx = s · (dy − s² · x · mean(x · dy)), where s is the norm's scale, plus what the residual stream has `carried`. */
export const normGrad = defineVec4Kernel('normGrad', ['x', 'dy', 'carried?'], ({ x, carried }) => ({
  shape: x.shape,
  threads: x.shape[0],
  uniforms: { rows: x.shape[0], vec4s: x.shape[1] / 4 },
  body: () => `
    var sums = vec2f();
    ${EACH_VEC4} { sums += vec2f(dot(x[at], x[at]), dot(x[at], dy[at])); }
    let means = sums / f32(4 * uniforms.vec4s);
    let scale = inverseSqrt(means.x + 1e-5);
    ${EACH_VEC4} { result[at] = scale * (dy[at] - scale * scale * means.y * x[at])${carried ? ' + carried[at]' : ''}; }`,
}));

/**
 * Rotary positions: turns a row's first two pairs of vec4s by its angles (cos, sin, cos, sin), or back with a `sign`
 * of −1. It keeps the first `width` columns.
 */
export const rotate = defineVec4Kernel(
  'rotate',
  ['x', 'angles'],
  ({ x }, { width = x.shape[1], sign = 1 }) => ({
    shape: [x.shape[0], width],
    threads: (x.shape[0] * width) / 16,
    uniforms: { rows: x.shape[0], vec4s: width / 4, stride: x.shape[1] / 4, sign },
    body: () => `
    let row = 4 * index / uniforms.vec4s;
    let v4 = 4 * index % uniforms.vec4s;
    let at = row * uniforms.stride + v4;
    let sign = f32(uniforms.sign);
    let turn = select(vec4f(1, 0, 1, 0), angles[row] * vec4f(1, sign, 1, sign), v4 == 0);
    for (var pair = 0; pair < 4; pair += 2) {
      let one = x[at + pair];
      let other = x[at + pair + 1];
      result[4 * index + pair] = one * turn[pair] - other * turn[pair + 1];
      result[4 * index + pair + 1] = one * turn[pair + 1] + other * turn[pair];
    }`,
  }),
);

/** The matrix that begins at `start` of a flat tensor, or its transpose. On wasm, tfjs's slice would copy all the tensor. */
export const matrixAt = defineVec4Kernel('matrixAt', ['flat'], (_, { start, rows, columns, transposes }) => ({
  shape: transposes ? [columns, rows] : [rows, columns],
  scalarResult: true,
  threads: rows * columns,
  uniforms: { start, rows, columns, transposes },
  body: () => `
    let turned = index % uniforms.rows * uniforms.columns + index / uniforms.rows;
    result[index] = flat[uniforms.start + select(index, turned, uniforms.transposes == 1)];`,
}));
