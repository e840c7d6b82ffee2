/** A vec4's lanes are the four heads, so every step here serves all of them at once. */
import { exp, intAt, plusProduct, vec4At, rowAt, setVec4 } from './vec4';

/** A vec4 for each row of the longest context. */
let scores: usize = 0;
let slopes: usize = 0;
/** A path lists the rows of a context. This one is 0, 1, 2 and so on, for a context whose rows are neighbours. */
let inOrder: usize = 0;

export function useScratch(start: usize, bytes: usize): void {
  const longest = bytes / 64;
  scores = start;
  slopes = start + 24 * longest;
  inOrder = start + 48 * longest;
  for (let row: usize = 0; row < longest; row++) store<i32>(inOrder + 4 * row, row);
}

/** out[j] = vector · rows[path[j]], four rows at a time. It may write up to three vec4s past `count`. */
function dots(
  out: usize,
  vector: usize,
  rows: usize,
  path: usize,
  stride: i32,
  count: i32,
  vec4s: i32,
): void {
  const end = vector + 16 * vec4s;
  for (let row = 0; row < count; row += 4, out += 64) {
    let row0 = rowAt(rows, intAt(path, row), stride);
    let row1 = rowAt(rows, intAt(path, min(row + 1, count - 1)), stride);
    let row2 = rowAt(rows, intAt(path, min(row + 2, count - 1)), stride);
    let row3 = rowAt(rows, intAt(path, min(row + 3, count - 1)), stride);
    let sum0 = f32x4.splat(0),
      sum1 = sum0,
      sum2 = sum0,
      sum3 = sum0;
    let at = vector;
    do {
      const x = v128.load(at),
        y = v128.load(at, 16);
      sum0 = plusProduct(plusProduct(sum0, x, v128.load(row0)), y, v128.load(row0, 16));
      sum1 = plusProduct(plusProduct(sum1, x, v128.load(row1)), y, v128.load(row1, 16));
      sum2 = plusProduct(plusProduct(sum2, x, v128.load(row2)), y, v128.load(row2, 16));
      sum3 = plusProduct(plusProduct(sum3, x, v128.load(row3)), y, v128.load(row3, 16));
      row0 += 32;
      row1 += 32;
      row2 += 32;
      row3 += 32;
      at += 32;
    } while (at < end);
    v128.store(out, sum0);
    v128.store(out, sum1, 16);
    v128.store(out, sum2, 32);
    v128.store(out, sum3, 48);
  }
}

/** out = scale · Σ_j weights[j] · rows[path[j]], four vec4s at a time. */
function mix(
  out: usize,
  weights: usize,
  rows: usize,
  path: usize,
  stride: i32,
  count: i32,
  vec4s: i32,
  scale: v128,
): void {
  const end = path + 4 * count,
    line = 16 * stride;
  for (let v4 = 0; v4 < vec4s; v4 += 4, rows += 64) {
    let sum0 = f32x4.splat(0),
      sum1 = sum0,
      sum2 = sum0,
      sum3 = sum0;
    for (let step = path, weightAt = weights; step < end; step += 4, weightAt += 16) {
      const at = rows + load<i32>(step) * line;
      const weight = v128.load(weightAt);
      sum0 = plusProduct(sum0, weight, v128.load(at));
      sum1 = plusProduct(sum1, weight, v128.load(at, 16));
      sum2 = plusProduct(sum2, weight, v128.load(at, 32));
      sum3 = plusProduct(sum3, weight, v128.load(at, 48));
    }
    setVec4(out, v4, f32x4.mul(sum0, scale));
    setVec4(out, v4 + 1, f32x4.mul(sum1, scale));
    setVec4(out, v4 + 2, f32x4.mul(sum2, scale));
    setVec4(out, v4 + 3, f32x4.mul(sum3, scale));
  }
}

function scaleOf(vec4s: i32): v128 {
  return f32x4.splat(1 / Mathf.sqrt(<f32>vec4s));
}

/** `mixed` ends with each head's highest score and the inverse of its total. */
function probability(score: v128, scale: v128, mixed: usize, vec4s: i32): v128 {
  const power = f32x4.sub(f32x4.mul(score, scale), vec4At(mixed, vec4s));
  return f32x4.mul(inline.always(exp(power)), vec4At(mixed, vec4s + 1));
}

/** One query, on the rows of `keys` that its path lists. Each holds a key and then a value. */
export function attendRow(
  out: usize,
  query: usize,
  keys: usize,
  path: usize,
  stride: i32,
  count: i32,
  vec4s: i32,
): void {
  const scale = scaleOf(vec4s);
  dots(scores, query, keys, path, stride, count, vec4s);
  let top = vec4At(scores, 0);
  for (let key = 1; key < count; key++) top = f32x4.pmax(top, vec4At(scores, key));
  top = f32x4.mul(top, scale);
  let total = f32x4.splat(0);
  for (let key = 0; key < count; key++) {
    const odds = inline.always(exp(f32x4.sub(f32x4.mul(vec4At(scores, key), scale), top)));
    setVec4(scores, key, odds);
    total = f32x4.add(total, odds);
  }
  setVec4(out, vec4s, top);
  setVec4(out, vec4s + 1, f32x4.div(f32x4.splat(1), total));
  mix(out, scores, keys + 16 * vec4s, path, stride, count, vec4s, vec4At(out, vec4s + 1));
}

export function attend(out: usize, q: usize, kv: usize, spans: usize, rows: i32, vec4s: i32): void {
  for (let row = 0; row < rows; row++) {
    const keys = rowAt(kv, intAt(spans, 2 * row), 2 * vec4s);
    attendRow(
      rowAt(out, row, vec4s + 2),
      rowAt(q, row, vec4s),
      keys,
      inOrder,
      2 * vec4s,
      intAt(spans, 2 * row + 1),
      vec4s,
    );
  }
}

export function queryGrad(
  out: usize,
  q: usize,
  kv: usize,
  spans: usize,
  mixed: usize,
  dMixed: usize,
  rows: i32,
  vec4s: i32,
): void {
  const scale = scaleOf(vec4s);
  for (let row = 0; row < rows; row++) {
    const keys = rowAt(kv, intAt(spans, 2 * row), 2 * vec4s);
    const count = intAt(spans, 2 * row + 1);
    const own = rowAt(mixed, row, vec4s + 2);
    const dOwn = rowAt(dMixed, row, vec4s);
    let expected = f32x4.splat(0);
    for (let v4 = 0; v4 < vec4s; v4++) expected = plusProduct(expected, vec4At(own, v4), vec4At(dOwn, v4));
    dots(scores, rowAt(q, row, vec4s), keys, inOrder, 2 * vec4s, count, vec4s);
    dots(slopes, dOwn, keys + 16 * vec4s, inOrder, 2 * vec4s, count, vec4s);
    for (let key = 0; key < count; key++) {
      const share = inline.always(probability(vec4At(scores, key), scale, own, vec4s));
      setVec4(slopes, key, f32x4.mul(share, f32x4.sub(vec4At(slopes, key), expected)));
    }
    const to = rowAt(out, row, vec4s + 1);
    mix(to, slopes, keys, inOrder, 2 * vec4s, count, vec4s, scale);
    setVec4(to, vec4s, expected);
  }
}

export function keyGrad(
  out: usize,
  q: usize,
  kv: usize,
  readers: usize,
  mixed: usize,
  dMixed: usize,
  dq: usize,
  rows: i32,
  vec4s: i32,
): void {
  const scale = scaleOf(vec4s);
  for (let row = 0; row < rows; row++) {
    const first = intAt(readers, 2 * row);
    const count = intAt(readers, 2 * row + 1);
    const key = rowAt(kv, row, 2 * vec4s);
    dots(scores, key, rowAt(q, first, vec4s), inOrder, vec4s, count, vec4s);
    dots(slopes, key + 16 * vec4s, rowAt(dMixed, first, vec4s), inOrder, vec4s, count, vec4s);
    for (let query = 0; query < count; query++) {
      const share = inline.always(
        probability(vec4At(scores, query), scale, rowAt(mixed, first + query, vec4s + 2), vec4s),
      );
      const expected = vec4At(rowAt(dq, first + query, vec4s + 1), vec4s);
      setVec4(scores, query, share);
      setVec4(slopes, query, f32x4.mul(share, f32x4.sub(vec4At(slopes, query), expected)));
    }
    const to = rowAt(out, row, 2 * vec4s);
    mix(to, slopes, rowAt(q, first, vec4s), inOrder, vec4s, count, vec4s, scale);
    mix(to + 16 * vec4s, scores, rowAt(dMixed, first, vec4s), inOrder, vec4s, count, vec4s, f32x4.splat(1));
  }
}
