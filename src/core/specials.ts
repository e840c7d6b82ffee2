/** What a user's code returns crosses to the lab as JSON, which has no NaN or undefined. Those cross by name. */

/** The source of a replacer for JSON.stringify. */
export const SPECIALS_BY_NAME = `(_, value) =>
  value instanceof Promise ? { special: 'promise' } :
  ArrayBuffer.isView(value) || value instanceof Set ? Array.from(value) :
  value === undefined || (typeof value === 'number' && !isFinite(value)) ? { special: String(value) } : value`;

const SPECIALS = new Map<unknown, unknown>([
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
  ['undefined', undefined],
  ['promise', Promise.resolve()],
]);

export function parseWithSpecials(text: string): unknown {
  return JSON.parse(text, (_, value) => (SPECIALS.has(value?.special) ? SPECIALS.get(value.special) : value));
}
