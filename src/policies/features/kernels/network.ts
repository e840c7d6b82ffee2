/**
 * The network on WebGPU. The hidden layer never reaches memory: the forward pass keeps one bit a unit,
 * which is all that the backward pass needs of a relu. Each thread works on a tile held in registers.
 * There are no barriers and no atomics, and every sum has a fixed order, so results repeat exactly.
 */
import { range } from '../../../core/math';
import { defineKernel } from '../../tensors/kernel';

/** Hidden units to a tile. Their 16 bits fit a float32 exactly. */
const TILE = 16;
const FOUR = range(4);

const each = (line: (index: number) => string): string => FOUR.map(line).join('\n');
const vector = (element: (index: number) => string): string => `vec4f(${FOUR.map(element).join(', ')})`;
const eachPair = (line: (row: number, quad: number) => string): string =>
  each((row) => each((quad) => line(row, quad)));

/**
 * [1 + tiles, row]: each row's score, then for each tile the bits of its active units.
 * A thread takes four rows, so that each weight it loads is used four times.
 */
export const forward = defineKernel<'rows' | 'weights'>('ScoreRows', {
  webgpu({ rows, weights }) {
    const [count, width] = rows.shape;
    const hidden = weights.shape[1];
    const tiles = Math.ceil(hidden / TILE);
    // A last tile that is not full reads its last unit again, with an output weight of 0.
    const unit = (quad: number, lane: number): string =>
      hidden % TILE ? `min(first + ${4 * quad + lane}, ${hidden - 1})` : `first + ${4 * quad + lane}`;
    const load = (row: string, quad: number): string =>
      vector((lane) => `weights[${row} * ${hidden} + ${unit(quad, lane)}]`);
    return {
      shape: [1 + tiles, count],
      threads: Math.ceil(count / 4),
      uniforms: { count },
      body: `
        let own = min(index + uniforms.threads * vec4i(0, 1, 2, 3), vec4i(uniforms.count - 1));
        var score = vec4f();
        for (var tile = 0; tile < ${tiles}; tile++) {
          let first = tile * ${TILE};
          ${eachPair((row, quad) => `var sum${row}${quad} = vec4f();`)}
          for (var feature = 0; feature < ${width}; feature++) {
            let x = ${vector((row) => `rows[own[${row}] * ${width} + feature]`)};
            ${each((quad) => `let w${quad} = ${load('feature', quad)};`)}
            ${eachPair((row, quad) => `sum${row}${quad} += x[${row}] * w${quad};`)}
          }
          var bits = vec4f();
          ${each((quad) => `let output${quad} = select(vec4f(), ${load(`${width}`, quad)}, first + ${4 * quad} + vec4i(0, 1, 2, 3) < vec4i(${hidden}));`)}
          ${eachPair((row, quad) => `score[${row}] += dot(max(sum${row}${quad}, vec4f()), output${quad});`)}
          ${eachPair((row, quad) => `bits[${row}] += dot(select(vec4f(), vec4f(1, 2, 4, 8), sum${row}${quad} > vec4f()), vec4f(${16 ** quad}));`)}
          ${each((row) => `result[(1 + tile) * uniforms.count + own[${row}]] = bits[${row}];`)}
        }
        ${each((row) => `result[own[${row}]] = score[${row}];`)}`,
    };
  },
});

const ROWS_PER_PART = 64;
const MOST_PARTS = 1024;

/** [part, feature · hidden]: (slope ⊙ rows)ᵀ · relu′ over a share of the rows. A thread takes four features of one tile. */
export const backwardParts = defineKernel<'rows' | 'scored' | 'slope', { hidden: number }>('ScoreRowsGrad', {
  webgpu({ rows, slope }, { hidden }) {
    const [count, width] = rows.shape;
    const tiles = Math.ceil(hidden / TILE);
    const bands = Math.ceil(width / 4);
    const parts = Math.min(MOST_PARTS, Math.ceil(slope.shape[0] / ROWS_PER_PART));
    const store = (feature: number, quad: number): string => `
      for (var lane = 0; lane < 4; lane++) {
        let unit = tile * ${TILE} + ${4 * quad} + lane;
        if (band + ${feature} < ${width} && unit < ${hidden}) {
          result[(part * ${width} + band + ${feature}) * ${hidden} + unit] = sum${feature}${quad}[lane];
        }
      }`;
    return {
      shape: [parts, width * hidden],
      threads: parts * bands * tiles,
      uniforms: { count, parts, learning: slope.shape[0] },
      body: `
        let band = index % ${bands} * 4;
        let tile = index / ${bands} % ${tiles};
        let part = index / ${bands * tiles};
        let own = min(band + vec4i(0, 1, 2, 3), vec4i(${width - 1}));
        ${eachPair((feature, quad) => `var sum${feature}${quad} = vec4f();`)}
        for (var row = part; row < uniforms.learning; row += uniforms.parts) {
          let x = slope[row] * ${vector((feature) => `rows[row * ${width} + own[${feature}]]`)};
          let bits = vec4i(i32(scored[(1 + tile) * uniforms.count + row]));
          ${each((quad) => `let on${quad} = select(vec4f(), vec4f(1), (bits & (vec4i(1, 2, 4, 8) * ${16 ** quad})) != vec4i());`)}
          ${eachPair((feature, quad) => `sum${feature}${quad} += x[${feature}] * on${quad};`)}
        }
        ${eachPair(store)}`,
    };
  },
});
