/**
 * The network, as shaders here and for the CPU in `assembly/network.ts`. The hidden layer never reaches memory: the forward pass keeps one bit a unit,
 * which is all that the backward pass needs of a relu. Each thread works on a tile held in registers.
 * There are no barriers and no atomics, and every sum has a fixed order, so results repeat exactly.
 */
import { range } from '../../../core/math';
import { defineKernel } from '../../tensors/kernel';
import { runSimd } from '../../tensors/simd';

/** Hidden units to a tile. Their 16 bits fit a float32 exactly. */
const TILE = 16;
const FOUR = range(4);

const each = (line: (index: number) => string): string => FOUR.map(line).join('\n');
const vector = (element: (index: number) => string): string => `vec4f(${FOUR.map(element).join(', ')})`;
const eachPair = (line: (row: number, v4: number) => string): string =>
  each((row) => each((v4) => line(row, v4)));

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
    const unit = (v4: number, lane: number): string =>
      hidden % TILE ? `min(first + ${4 * v4 + lane}, ${hidden - 1})` : `first + ${4 * v4 + lane}`;
    const load = (row: string, v4: number): string =>
      vector((lane) => `weights[${row} * ${hidden} + ${unit(v4, lane)}]`);
    return {
      shape: [1 + tiles, count],
      threads: Math.ceil(count / 4),
      uniforms: { count },
      body: `
        let own = min(index + uniforms.threads * vec4i(0, 1, 2, 3), vec4i(uniforms.count - 1));
        var score = vec4f();
        for (var tile = 0; tile < ${tiles}; tile++) {
          let first = tile * ${TILE};
          ${eachPair((row, v4) => `var sum${row}${v4} = vec4f();`)}
          for (var feature = 0; feature < ${width}; feature++) {
            let x = ${vector((row) => `rows[own[${row}] * ${width} + feature]`)};
            ${each((v4) => `let w${v4} = ${load('feature', v4)};`)}
            ${eachPair((row, v4) => `sum${row}${v4} += x[${row}] * w${v4};`)}
          }
          var bits = vec4f();
          ${each((v4) => `let output${v4} = select(vec4f(), ${load(`${width}`, v4)}, first + ${4 * v4} + vec4i(0, 1, 2, 3) < vec4i(${hidden}));`)}
          ${eachPair((row, v4) => `score[${row}] += dot(max(sum${row}${v4}, vec4f()), output${v4});`)}
          ${eachPair((row, v4) => `bits[${row}] += dot(select(vec4f(), vec4f(1, 2, 4, 8), sum${row}${v4} > vec4f()), vec4f(${16 ** v4}));`)}
          ${each((row) => `result[(1 + tile) * uniforms.count + own[${row}]] = bits[${row}];`)}
        }
        ${each((row) => `result[own[${row}]] = score[${row}];`)}`,
    };
  },

  host({ rows, weights }) {
    const [[count, width], [, hidden]] = [rows.shape, weights.shape] as number[][];
    const shape = [1 + Math.ceil(hidden / TILE), count];
    return runSimd({ name: 'scoreRows', inputs: [rows, weights], sizes: [count, width, hidden], shape });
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
    const store = (feature: number, v4: number): string => `
      for (var lane = 0; lane < 4; lane++) {
        let unit = tile * ${TILE} + ${4 * v4} + lane;
        if (band + ${feature} < ${width} && unit < ${hidden}) {
          result[(part * ${width} + band + ${feature}) * ${hidden} + unit] = sum${feature}${v4}[lane];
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
        ${eachPair((feature, v4) => `var sum${feature}${v4} = vec4f();`)}
        for (var row = part; row < uniforms.learning; row += uniforms.parts) {
          let x = slope[row] * ${vector((feature) => `rows[row * ${width} + own[${feature}]]`)};
          let bits = vec4i(i32(scored[(1 + tile) * uniforms.count + row]));
          ${each((v4) => `let on${v4} = select(vec4f(), vec4f(1), (bits & (vec4i(1, 2, 4, 8) * ${16 ** v4})) != vec4i());`)}
          ${eachPair((feature, v4) => `sum${feature}${v4} += x[${feature}] * on${v4};`)}
        }
        ${eachPair(store)}`,
    };
  },

  host({ rows, scored, slope }, { hidden }) {
    const [count, width] = rows.shape as number[];
    const sizes = [count, slope.size, width, hidden];
    return runSimd({
      name: 'scoreRowsGrad',
      inputs: [rows, scored, slope],
      sizes,
      shape: [1, width * hidden],
    });
  },
});
