/**
 * Attention over ragged contexts, with no matrix of scores in memory. A quad's lanes are the four heads, so column
 * 4d + h is dimension d of head h. A row of `kv` is a key and then a value. `spans` holds each query's first key
 * and their number, and `readers` the same of each key's queries.
 */
import { defineQuadKernel, unrolled } from './define';

/** WGSL for vectors of `quads` quads that are held in registers. */
function vectors(
  quads: number,
): Record<'load' | 'zero' | 'dot' | 'add' | 'store', (...parts: string[]) => string> {
  return {
    load: (name, array, at) => unrolled(quads, (quad) => `let ${name}${quad} = ${array}[${at} + ${quad}];`),
    zero: (name) => unrolled(quads, (quad) => `var ${name}${quad} = vec4f();`),
    dot: (one, other) => `(${unrolled(quads, (quad) => `${one}${quad} * ${other}${quad}`, ' + ')})`,
    add: (name, weight, other) => unrolled(quads, (quad) => `${name}${quad} += ${weight} * ${other}${quad};`),
    store: (at, name, scale) =>
      unrolled(quads, (quad) => `result[${at} + ${quad}] = ${name}${quad} * ${scale};`),
  };
}

const eachKey = (quads: number): string =>
  `for (var at = spans[2 * index] * ${2 * quads}; at < end; at += ${2 * quads})`;
const preamble = (quads: number): string => `
  let scale = ${(quads ** -0.5).toFixed(9)};
  let end = (spans[2 * index] + spans[2 * index + 1]) * ${2 * quads};
  ${vectors(quads).load('query', 'q', `index * ${quads}`)}`;

/** softmax(q · k / √d) · v, and then two more quads for the backward pass: the highest score, and 1 / the total. */
export const attend = defineQuadKernel('attend', ['q', 'kv', 'spans'], ({ q }) => {
  const [rows, quads] = [q.shape[0], q.shape[1] / 4];
  const { load, zero, dot, store } = vectors(quads);
  return {
    shape: [rows, 4 * (quads + 2)],
    threads: rows,
    uniforms: { rows, quads },
    body: () => `
      ${preamble(quads)}
      ${zero('sum')}
      var top = vec4f(-1e30);
      var total = vec4f();
      ${eachKey(quads)} {
        ${load('key', 'kv', 'at')}
        let score = ${dot('query', 'key')} * scale;
        let higher = max(top, score);
        let shrink = exp(max(top - higher, vec4f(-80)));
        let odds = exp(score - higher);
        ${unrolled(quads, (quad) => `sum${quad} = sum${quad} * shrink + odds * kv[at + ${quads + quad}];`)}
        total = total * shrink + odds;
        top = higher;
      }
      let to = index * ${quads + 2};
      let inverse = 1 / total;
      ${store('to', 'sum', 'inverse')}
      result[to + ${quads}] = top;
      result[to + ${quads + 1}] = inverse;`,
  };
});

/** dq = Σ_keys p · (dMixed · v − e) · k / √d, and then one more quad: e = dMixed · mixed. */
export const queryGrad = defineQuadKernel('queryGrad', ['q', 'kv', 'spans', 'mixed', 'dMixed'], ({ q }) => {
  const [rows, quads] = [q.shape[0], q.shape[1] / 4];
  const { load, zero, dot, add, store } = vectors(quads);
  return {
    shape: [rows, 4 * (quads + 1)],
    threads: rows,
    uniforms: { rows, quads },
    body: () => `
      ${preamble(quads)}
      ${load('own', 'mixed', `index * ${quads + 2}`)}
      ${load('dOwn', 'dMixed', `index * ${quads}`)}
      let top = mixed[index * ${quads + 2} + ${quads}];
      let inverse = mixed[index * ${quads + 2} + ${quads + 1}];
      let expected = ${dot('own', 'dOwn')};
      ${zero('sum')}
      ${eachKey(quads)} {
        ${load('key', 'kv', 'at')}
        ${load('value', 'kv', `at + ${quads}`)}
        let slope = exp(${dot('query', 'key')} * scale - top) * inverse * (${dot('dOwn', 'value')} - expected);
        ${add('sum', 'slope', 'key')}
      }
      ${store(`index * ${quads + 1}`, 'sum', 'scale')}
      result[index * ${quads + 1} + ${quads}] = expected;`,
  };
});

/** dk = Σ_queries p · (dMixed · v − e) · q / √d, and dv = Σ_queries p · dMixed. */
export const keyGrad = defineQuadKernel(
  'keyGrad',
  ['q', 'kv', 'readers', 'mixed', 'dMixed', 'dq'],
  ({ kv }) => {
    const [rows, quads] = [kv.shape[0], kv.shape[1] / 8];
    const { load, zero, dot, add, store } = vectors(quads);
    return {
      shape: kv.shape,
      threads: rows,
      uniforms: { rows, quads },
      body: () => `
      let scale = ${(quads ** -0.5).toFixed(9)};
      let at = index * ${2 * quads};
      ${load('key', 'kv', 'at')}
      ${load('value', 'kv', `at + ${quads}`)}
      ${zero('dKey')}
      ${zero('dValue')}
      let end = readers[2 * index] + readers[2 * index + 1];
      for (var row = readers[2 * index]; row < end; row++) {
        ${load('query', 'q', `row * ${quads}`)}
        ${load('dOwn', 'dMixed', `row * ${quads}`)}
        let top = row * ${quads + 2} + ${quads};
        let share = exp(${dot('query', 'key')} * scale - mixed[top]) * mixed[top + 1];
        let slope = share * (${dot('dOwn', 'value')} - dq[row * ${quads + 1} + ${quads}]);
        ${add('dKey', 'slope', 'query')}
        ${add('dValue', 'share', 'dOwn')}
      }
      ${store('at', 'dKey', 'scale')}
      ${store(`at + ${quads}`, 'dValue', '1')}`,
    };
  },
);
