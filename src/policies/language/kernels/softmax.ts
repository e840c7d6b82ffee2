import { defineVec4Kernel } from './define';

const EACH_VEC4 = 'for (var at = index * uniforms.vec4s; at < (index + 1) * uniforms.vec4s; at++)';

/** [3, row]: the chosen token's log-probability, the entropy, and log Σ exp. All are 0 where the choice is negative. */
export const score = defineVec4Kernel('score', ['logits', 'chosen'], ({ logits }) => {
  const [rows, words] = logits.shape;
  return {
    shape: [3, rows],
    scalarResult: true,
    threads: rows,
    uniforms: { rows, vec4s: words / 4 },
    body: () => `
      var tops = vec4f(-1e30);
      ${EACH_VEC4} { tops = max(tops, logits[at]); }
      let top = max(max(tops.x, tops.y), max(tops.z, tops.w));
      var total = 0.0;
      var moment = 0.0;
      ${EACH_VEC4} {
        let power = logits[at] - top;
        let odds = exp(power);
        total += dot(odds, vec4f(1));
        moment += dot(odds, power);
      }
      let choice = max(chosen[index], 0);
      let logit = logits[index * uniforms.vec4s + choice / 4][choice % 4];
      let scores = vec3f(logit - top - log(total), log(total) - moment / total, top + log(total));
      for (var part = 0; part < 3; part++) {
        result[part * uniforms.rows + index] = select(0, scores[part], chosen[index] >= 0);
      }`,
  };
});

/** dLogits = slope · (1[chosen] − p) − entropySlope · p · (log p + H) */
export const scoreGrad = defineVec4Kernel(
  'scoreGrad',
  ['logits', 'chosen', 'scored', 'slope', 'entropySlope?'],
  ({ logits, entropySlope }) => {
    const [rows, words] = logits.shape;
    return {
      shape: logits.shape,
      threads: (rows * words) / 4,
      uniforms: { rows, vec4s: words / 4 },
      body: () => `
        let row = index / uniforms.vec4s;
        let logProb = logits[index] - scored[2 * uniforms.rows + row];
        let isChosen = index % uniforms.vec4s * 4 + vec4i(0, 1, 2, 3) == vec4i(chosen[row]);
        var total = slope[row] * (select(vec4f(), vec4f(1), isChosen) - exp(logProb));
        ${entropySlope ? 'total -= entropySlope[row] * exp(logProb) * (logProb + scored[uniforms.rows + row]);' : ''}
        result[index] = select(vec4f(), total, chosen[row] >= 0);`,
    };
  },
);
