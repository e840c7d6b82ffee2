/** A vec4's lanes are the four heads, so every step here serves all of them at once. */
import { exp, intAt, plusProduct, vec4At, rowAt, setVec4 } from './vec4';

/** A vec4 for each row of the longest context. */
let scores: usize = 0;
let slopes: usize = 0;

export function useScratch(start: usize, bytes: usize): void {
  scores = start;
  slopes = start + bytes / 2;
}

/** out[j] = vector · rows[j], four rows at a time. It may write up to three vec4s past `count`. */
function dots(out: usize, vector: usize, rows: usize, stride: i32, count: i32, vec4s: i32): void {
  for (let row = 0; row < count; row += 4) {
    const row0 = rowAt(rows, row, stride);
    const row1 = rowAt(rows, min(row + 1, count - 1), stride);
    const row2 = rowAt(rows, min(row + 2, count - 1), stride);
    const row3 = rowAt(rows, min(row + 3, count - 1), stride);
    let sum0 = f32x4.splat(0),
      sum1 = sum0,
      sum2 = sum0,
      sum3 = sum0;
    for (let at: usize = 0; at < (<usize>vec4s) << 4; at += 16) {
      const x = v128.load(vector + at);
      sum0 = plusProduct(sum0, x, v128.load(row0 + at));
      sum1 = plusProduct(sum1, x, v128.load(row1 + at));
      sum2 = plusProduct(sum2, x, v128.load(row2 + at));
      sum3 = plusProduct(sum3, x, v128.load(row3 + at));
    }
    setVec4(out, row, sum0);
    setVec4(out, row + 1, sum1);
    setVec4(out, row + 2, sum2);
    setVec4(out, row + 3, sum3);
  }
}

/** out = scale · Σ_j weights[j] · rows[j], four vec4s at a time. */
function mix(
  out: usize,
  weights: usize,
  rows: usize,
  stride: i32,
  count: i32,
  vec4s: i32,
  scale: v128,
): void {
  for (let v4 = 0; v4 < vec4s; v4 += 4) {
    let sum0 = f32x4.splat(0),
      sum1 = sum0,
      sum2 = sum0,
      sum3 = sum0;
    let at = rows + 16 * v4;
    for (let row = 0; row < count; row++, at += 16 * stride) {
      const weight = vec4At(weights, row);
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

export function attend(out: usize, q: usize, kv: usize, spans: usize, rows: i32, vec4s: i32): void {
  const scale = scaleOf(vec4s);
  for (let row = 0; row < rows; row++) {
    const keys = rowAt(kv, intAt(spans, 2 * row), 2 * vec4s);
    const count = intAt(spans, 2 * row + 1);
    dots(scores, rowAt(q, row, vec4s), keys, 2 * vec4s, count, vec4s);
    let top = vec4At(scores, 0);
    for (let key = 1; key < count; key++) top = f32x4.pmax(top, vec4At(scores, key));
    top = f32x4.mul(top, scale);
    let total = f32x4.splat(0);
    for (let key = 0; key < count; key++) {
      const odds = inline.always(exp(f32x4.sub(f32x4.mul(vec4At(scores, key), scale), top)));
      setVec4(scores, key, odds);
      total = f32x4.add(total, odds);
    }
    const to = rowAt(out, row, vec4s + 2);
    setVec4(to, vec4s, top);
    setVec4(to, vec4s + 1, f32x4.div(f32x4.splat(1), total));
    mix(to, scores, keys + 16 * vec4s, 2 * vec4s, count, vec4s, vec4At(to, vec4s + 1));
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
    dots(scores, rowAt(q, row, vec4s), keys, 2 * vec4s, count, vec4s);
    dots(slopes, dOwn, keys + 16 * vec4s, 2 * vec4s, count, vec4s);
    for (let key = 0; key < count; key++) {
      const share = inline.always(probability(vec4At(scores, key), scale, own, vec4s));
      setVec4(slopes, key, f32x4.mul(share, f32x4.sub(vec4At(slopes, key), expected)));
    }
    const to = rowAt(out, row, vec4s + 1);
    mix(to, slopes, keys, 2 * vec4s, count, vec4s, scale);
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
    dots(scores, key, rowAt(q, first, vec4s), vec4s, count, vec4s);
    dots(slopes, key + 16 * vec4s, rowAt(dMixed, first, vec4s), vec4s, count, vec4s);
    for (let query = 0; query < count; query++) {
      const share = inline.always(
        probability(vec4At(scores, query), scale, rowAt(mixed, first + query, vec4s + 2), vec4s),
      );
      const expected = vec4At(rowAt(dq, first + query, vec4s + 1), vec4s);
      setVec4(scores, query, share);
      setVec4(slopes, query, f32x4.mul(share, f32x4.sub(vec4At(slopes, query), expected)));
    }
    const to = rowAt(out, row, 2 * vec4s);
    mix(to, slopes, rowAt(q, first, vec4s), vec4s, count, vec4s, scale);
    mix(to + 16 * vec4s, scores, rowAt(dMixed, first, vec4s), vec4s, count, vec4s, f32x4.splat(1));
  }
}
