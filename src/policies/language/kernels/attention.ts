/**
 * Attention over ragged contexts, with no matrix of scores in memory. A vec4's lanes are the four heads, so column
 * 4d + h is dimension d of head h. A row of `kv` is a key and then a value. `spans` holds each query's first key
 * and their number, and `readers` the same of each key's queries.
 */
import { defineVec4Kernel, unrolled } from './define';

/** WGSL for vectors of `vec4s` vec4s that are held in registers. */
function vectors(
  vec4s: number,
): Record<'load' | 'zero' | 'dot' | 'add' | 'store', (...parts: string[]) => string> {
  return {
    load: (name, array, at) => unrolled(vec4s, (v4) => `let ${name}${v4} = ${array}[${at} + ${v4}];`),
    zero: (name) => unrolled(vec4s, (v4) => `var ${name}${v4} = vec4f();`),
    dot: (one, other) => `(${unrolled(vec4s, (v4) => `${one}${v4} * ${other}${v4}`, ' + ')})`,
    add: (name, weight, other) => unrolled(vec4s, (v4) => `${name}${v4} += ${weight} * ${other}${v4};`),
    store: (at, name, scale) => unrolled(vec4s, (v4) => `result[${at} + ${v4}] = ${name}${v4} * ${scale};`),
  };
}

const eachKey = (vec4s: number): string =>
  `for (var at = spans[2 * index] * ${2 * vec4s}; at < end; at += ${2 * vec4s})`;
const preamble = (vec4s: number): string => `
  let scale = ${(vec4s ** -0.5).toFixed(9)};
  let end = (spans[2 * index] + spans[2 * index + 1]) * ${2 * vec4s};
  ${vectors(vec4s).load('query', 'q', `index * ${vec4s}`)}`;

/** softmax(q · k / √d) · v, and then two more vec4s for the backward pass: the highest score, and 1 / the total. */
export const attend = defineVec4Kernel('attend', ['q', 'kv', 'spans'], ({ q }) => {
  const [rows, vec4s] = [q.shape[0], q.shape[1] / 4];
  const { load, zero, dot, store } = vectors(vec4s);
  return {
    shape: [rows, 4 * (vec4s + 2)],
    threads: rows,
    uniforms: { rows, vec4s },
    body: () => `
      ${preamble(vec4s)}
      ${zero('sum')}
      var top = vec4f(-1e30);
      var total = vec4f();
      ${eachKey(vec4s)} {
        ${load('key', 'kv', 'at')}
        let score = ${dot('query', 'key')} * scale;
        let higher = max(top, score);
        let shrink = exp(max(top - higher, vec4f(-80)));
        let odds = exp(score - higher);
        ${unrolled(vec4s, (v4) => `sum${v4} = sum${v4} * shrink + odds * kv[at + ${vec4s + v4}];`)}
        total = total * shrink + odds;
        top = higher;
      }
      let to = index * ${vec4s + 2};
      let inverse = 1 / total;
      ${store('to', 'sum', 'inverse')}
      result[to + ${vec4s}] = top;
      result[to + ${vec4s + 1}] = inverse;`,
  };
});

/** dq = Σ_keys p · (dMixed · v − e) · k / √d, and then one more vec4: e = dMixed · mixed. */
export const queryGrad = defineVec4Kernel('queryGrad', ['q', 'kv', 'spans', 'mixed', 'dMixed'], ({ q }) => {
  const [rows, vec4s] = [q.shape[0], q.shape[1] / 4];
  const { load, zero, dot, add, store } = vectors(vec4s);
  return {
    shape: [rows, 4 * (vec4s + 1)],
    threads: rows,
    uniforms: { rows, vec4s },
    body: () => `
      ${preamble(vec4s)}
      ${load('own', 'mixed', `index * ${vec4s + 2}`)}
      ${load('dOwn', 'dMixed', `index * ${vec4s}`)}
      let top = mixed[index * ${vec4s + 2} + ${vec4s}];
      let inverse = mixed[index * ${vec4s + 2} + ${vec4s + 1}];
      let expected = ${dot('own', 'dOwn')};
      ${zero('sum')}
      ${eachKey(vec4s)} {
        ${load('key', 'kv', 'at')}
        ${load('value', 'kv', `at + ${vec4s}`)}
        let slope = exp(${dot('query', 'key')} * scale - top) * inverse * (${dot('dOwn', 'value')} - expected);
        ${add('sum', 'slope', 'key')}
      }
      ${store(`index * ${vec4s + 1}`, 'sum', 'scale')}
      result[index * ${vec4s + 1} + ${vec4s}] = expected;`,
  };
});

/** dk = Σ_queries p · (dMixed · v − e) · q / √d, and dv = Σ_queries p · dMixed. */
export const keyGrad = defineVec4Kernel(
  'keyGrad',
  ['q', 'kv', 'readers', 'mixed', 'dMixed', 'dq'],
  ({ kv }) => {
    const [rows, vec4s] = [kv.shape[0], kv.shape[1] / 8];
    const { load, zero, dot, add, store } = vectors(vec4s);
    return {
      shape: kv.shape,
      threads: rows,
      uniforms: { rows, vec4s },
      body: () => `
      let scale = ${(vec4s ** -0.5).toFixed(9)};
      let at = index * ${2 * vec4s};
      ${load('key', 'kv', 'at')}
      ${load('value', 'kv', `at + ${vec4s}`)}
      ${zero('dKey')}
      ${zero('dValue')}
      let end = readers[2 * index] + readers[2 * index + 1];
      for (var row = readers[2 * index]; row < end; row++) {
        ${load('query', 'q', `row * ${vec4s}`)}
        ${load('dOwn', 'dMixed', `row * ${vec4s}`)}
        let top = row * ${vec4s + 2} + ${vec4s};
        let share = exp(${dot('query', 'key')} * scale - mixed[top]) * mixed[top + 1];
        let slope = share * (${dot('dOwn', 'value')} - dq[row * ${vec4s + 1} + ${vec4s}]);
        ${add('dKey', 'slope', 'query')}
        ${add('dValue', 'share', 'dOwn')}
      }
      ${store('at', 'dKey', 'scale')}
      ${store(`at + ${vec4s}`, 'dValue', '1')}`,
    };
  },
);
