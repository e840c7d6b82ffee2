/** Short names for all that a result depends on. They hold none of its text. */
import { cached } from '../../../core/lists';

const known = new WeakMap<object, string>();

/** Two multiplicative hashes of 32 bits. They guard against chance, not against forgery. */
function digest(bytes: Uint8Array): string {
  let [first, second] = [0x811c9dc5, bytes.length];
  for (let at = 0; at < bytes.length; at++) {
    first = Math.imul(first ^ bytes[at], 0x01000193);
    second = Math.imul(second ^ (second >>> 15) ^ bytes[at], 0x5bd1e995);
  }
  return `${(first >>> 0).toString(36)}-${(second >>> 0).toString(36)}`;
}

function describe(value: object): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  // A run that is read back may list its fields in another order, and has none that is undefined.
  const fields = Array.isArray(value)
    ? value.map(fingerprint)
    : Object.entries(value)
        .flatMap(([name, field]) =>
          field === undefined ? [] : `${JSON.stringify(name)}:${fingerprint(field)}`,
        )
        .sort();
  return new TextEncoder().encode(`[${fields}]`);
}

/** Equal for equal plain data. An object is read only once, so it must not change afterwards. */
export function fingerprint(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(JSON.stringify(value));
  return cached(known, value, () => digest(describe(value)));
}
