/** The kernels that move or rescale whole rows. */
import { defineQuadKernel, partsFor } from './define';

/** Row r is the sum of the table's rows ids[r]. A negative id adds nothing. It embeds tokens, and picks rows. */
export const gatherSum = defineQuadKernel('gatherSum', ['table', 'ids'], ({ table, ids }) => {
  const [rows, window] = ids.shape;
  const quads = table.shape[1] / 4;
  return {
    shape: [rows, 4 * quads],
    threads: rows * quads,
    uniforms: { rows, window, quads },
    body: () => `
      var total = vec4f();
      for (var slot = 0; slot < uniforms.window; slot++) {
        let id = ids[index / uniforms.quads * uniforms.window + slot];
        if (id >= 0) { total += table[id * uniforms.quads + index % uniforms.quads]; }
      }
      result[index] = total;`,
  };
});

/** The gradient of the embedding, in parts. Each slot of the window has `words` rows of its own, so no two threads meet. */
export const scatterSum = defineQuadKernel('scatterSum', ['ids', 'dy'], ({ ids, dy }, { words }) => {
  const [rows, window] = ids.shape;
  const quads = dy.shape[1] / 4;
  const parts = partsFor(rows / 2);
  return {
    shape: [parts, window * words * 4 * quads],
    threads: parts * window * quads,
    uniforms: { rows, window, quads, words, parts },
    body: () => `
      let quad = index % uniforms.quads;
      let slot = index / uniforms.quads % uniforms.window;
      let part = index / uniforms.quads / uniforms.window;
      let corner = part * uniforms.window * uniforms.words * uniforms.quads + quad;
      for (var word = 0; word < uniforms.words; word++) {
        result[corner + (slot * uniforms.words + word) * uniforms.quads] = vec4f();
      }
      for (var row = part; row < uniforms.rows; row += uniforms.parts) {
        let id = ids[row * uniforms.window + slot];
        if (id >= 0) { result[corner + id * uniforms.quads] += dy[row * uniforms.quads + quad]; }
      }`,
  };
});

/** Writes row r into row places[r] of the cache itself, unless that is negative. */
export const storeRows = defineQuadKernel('storeRows', ['x', 'places', 'cache'], ({ x, cache }) => {
  const [rows, quads] = [x.shape[0], x.shape[1] / 4];
  return {
    shape: cache.shape,
    into: cache,
    threads: rows * quads,
    uniforms: { rows, quads },
    body: () => `
      let place = places[index / uniforms.quads];
      if (place >= 0) { result[place * uniforms.quads + index % uniforms.quads] = x[index]; }`,
  };
});

const EACH_QUAD = 'for (var at = index * uniforms.quads; at < (index + 1) * uniforms.quads; at++)';

/** RMSNorm: x / √(mean x² + 1e-5). It has no gain, as the matrix after it can learn one. */
export const norm = defineQuadKernel('norm', ['x'], ({ x }) => ({
  shape: x.shape,
  threads: x.shape[0],
  uniforms: { rows: x.shape[0], quads: x.shape[1] / 4 },
  body: () => `
    var squares = 0.0;
    ${EACH_QUAD} { squares += dot(x[at], x[at]); }
    let scale = inverseSqrt(squares / f32(4 * uniforms.quads) + 1e-5);
    ${EACH_QUAD} { result[at] = x[at] * scale; }`,
}));

/** dx = s · (dy − s² · x · mean(x · dy)), where s is the norm's scale, plus what the residual stream has `carried`. */
export const normGrad = defineQuadKernel('normGrad', ['x', 'dy', 'carried?'], ({ x, carried }) => ({
  shape: x.shape,
  threads: x.shape[0],
  uniforms: { rows: x.shape[0], quads: x.shape[1] / 4 },
  body: () => `
    var sums = vec2f();
    ${EACH_QUAD} { sums += vec2f(dot(x[at], x[at]), dot(x[at], dy[at])); }
    let means = sums / f32(4 * uniforms.quads);
    let scale = inverseSqrt(means.x + 1e-5);
    ${EACH_QUAD} { result[at] = scale * (dy[at] - scale * scale * means.y * x[at])${carried ? ' + carried[at]' : ''}; }`,
}));

/**
 * Rotary positions: turns a row's first two pairs of quads by its angles (cos, sin, cos, sin), or back with a `sign`
 * of −1. It keeps the first `width` columns.
 */
export const rotate = defineQuadKernel(
  'rotate',
  ['x', 'angles'],
  ({ x }, { width = x.shape[1], sign = 1 }) => ({
    shape: [x.shape[0], width],
    threads: (x.shape[0] * width) / 16,
    uniforms: { rows: x.shape[0], quads: width / 4, stride: x.shape[1] / 4, sign },
    body: () => `
    let row = 4 * index / uniforms.quads;
    let quad = 4 * index % uniforms.quads;
    let at = row * uniforms.stride + quad;
    let sign = f32(uniforms.sign);
    let turn = select(vec4f(1, 0, 1, 0), angles[row] * vec4f(1, sign, 1, sign), quad == 0);
    for (var pair = 0; pair < 4; pair += 2) {
      let one = x[at + pair];
      let other = x[at + pair + 1];
      result[4 * index + pair] = one * turn[pair] - other * turn[pair + 1];
      result[4 * index + pair + 1] = one * turn[pair + 1] + other * turn[pair];
    }`,
  }),
);
