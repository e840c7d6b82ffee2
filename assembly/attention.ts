/** A quad's lanes are the four heads, so every step here serves all of them at once. */
import { exp, intAt, plusProduct, quadAt, rowAt, setQuad } from './quads';

/** A quad for each row of the longest context. */
let scores: usize = 0;
let slopes: usize = 0;

export function useScratch(start: usize, bytes: usize): void {
  scores = start;
  slopes = start + bytes / 2;
}

/** out[j] = vector · rows[j], four rows at a time. It may write up to three quads past `count`. */
function dots(out: usize, vector: usize, rows: usize, stride: i32, count: i32, quads: i32): void {
  for (let row = 0; row < count; row += 4) {
    const row0 = rowAt(rows, row, stride);
    const row1 = rowAt(rows, min(row + 1, count - 1), stride);
    const row2 = rowAt(rows, min(row + 2, count - 1), stride);
    const row3 = rowAt(rows, min(row + 3, count - 1), stride);
    let sum0 = f32x4.splat(0),
      sum1 = sum0,
      sum2 = sum0,
      sum3 = sum0;
    for (let at: usize = 0; at < (<usize>quads) << 4; at += 16) {
      const x = v128.load(vector + at);
      sum0 = plusProduct(sum0, x, v128.load(row0 + at));
      sum1 = plusProduct(sum1, x, v128.load(row1 + at));
      sum2 = plusProduct(sum2, x, v128.load(row2 + at));
      sum3 = plusProduct(sum3, x, v128.load(row3 + at));
    }
    setQuad(out, row, sum0);
    setQuad(out, row + 1, sum1);
    setQuad(out, row + 2, sum2);
    setQuad(out, row + 3, sum3);
  }
}

/** out = scale · Σ_j weights[j] · rows[j], four quads at a time. */
function mix(
  out: usize,
  weights: usize,
  rows: usize,
  stride: i32,
  count: i32,
  quads: i32,
  scale: v128,
): void {
  for (let quad = 0; quad < quads; quad += 4) {
    let sum0 = f32x4.splat(0),
      sum1 = sum0,
      sum2 = sum0,
      sum3 = sum0;
    let at = rows + 16 * quad;
    for (let row = 0; row < count; row++, at += 16 * stride) {
      const weight = quadAt(weights, row);
      sum0 = plusProduct(sum0, weight, v128.load(at));
      sum1 = plusProduct(sum1, weight, v128.load(at, 16));
      sum2 = plusProduct(sum2, weight, v128.load(at, 32));
      sum3 = plusProduct(sum3, weight, v128.load(at, 48));
    }
    setQuad(out, quad, f32x4.mul(sum0, scale));
    setQuad(out, quad + 1, f32x4.mul(sum1, scale));
    setQuad(out, quad + 2, f32x4.mul(sum2, scale));
    setQuad(out, quad + 3, f32x4.mul(sum3, scale));
  }
}

function scaleOf(quads: i32): v128 {
  return f32x4.splat(1 / Mathf.sqrt(<f32>quads));
}

/** `mixed` ends with each head's highest score and the inverse of its total. */
function probability(score: v128, scale: v128, mixed: usize, quads: i32): v128 {
  const power = f32x4.sub(f32x4.mul(score, scale), quadAt(mixed, quads));
  return f32x4.mul(inline.always(exp(power)), quadAt(mixed, quads + 1));
}

export function attend(out: usize, q: usize, kv: usize, spans: usize, rows: i32, quads: i32): void {
  const scale = scaleOf(quads);
  for (let row = 0; row < rows; row++) {
    const keys = rowAt(kv, intAt(spans, 2 * row), 2 * quads);
    const count = intAt(spans, 2 * row + 1);
    dots(scores, rowAt(q, row, quads), keys, 2 * quads, count, quads);
    let top = quadAt(scores, 0);
    for (let key = 1; key < count; key++) top = f32x4.pmax(top, quadAt(scores, key));
    top = f32x4.mul(top, scale);
    let total = f32x4.splat(0);
    for (let key = 0; key < count; key++) {
      const odds = inline.always(exp(f32x4.sub(f32x4.mul(quadAt(scores, key), scale), top)));
      setQuad(scores, key, odds);
      total = f32x4.add(total, odds);
    }
    const to = rowAt(out, row, quads + 2);
    setQuad(to, quads, top);
    setQuad(to, quads + 1, f32x4.div(f32x4.splat(1), total));
    mix(to, scores, keys + 16 * quads, 2 * quads, count, quads, quadAt(to, quads + 1));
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
  quads: i32,
): void {
  const scale = scaleOf(quads);
  for (let row = 0; row < rows; row++) {
    const keys = rowAt(kv, intAt(spans, 2 * row), 2 * quads);
    const count = intAt(spans, 2 * row + 1);
    const own = rowAt(mixed, row, quads + 2);
    const dOwn = rowAt(dMixed, row, quads);
    let expected = f32x4.splat(0);
    for (let quad = 0; quad < quads; quad++)
      expected = plusProduct(expected, quadAt(own, quad), quadAt(dOwn, quad));
    dots(scores, rowAt(q, row, quads), keys, 2 * quads, count, quads);
    dots(slopes, dOwn, keys + 16 * quads, 2 * quads, count, quads);
    for (let key = 0; key < count; key++) {
      const share = inline.always(probability(quadAt(scores, key), scale, own, quads));
      setQuad(slopes, key, f32x4.mul(share, f32x4.sub(quadAt(slopes, key), expected)));
    }
    const to = rowAt(out, row, quads + 1);
    mix(to, slopes, keys, 2 * quads, count, quads, scale);
    setQuad(to, quads, expected);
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
  quads: i32,
): void {
  const scale = scaleOf(quads);
  for (let row = 0; row < rows; row++) {
    const first = intAt(readers, 2 * row);
    const count = intAt(readers, 2 * row + 1);
    const key = rowAt(kv, row, 2 * quads);
    dots(scores, key, rowAt(q, first, quads), quads, count, quads);
    dots(slopes, key + 16 * quads, rowAt(dMixed, first, quads), quads, count, quads);
    for (let query = 0; query < count; query++) {
      const share = inline.always(
        probability(quadAt(scores, query), scale, rowAt(mixed, first + query, quads + 2), quads),
      );
      const expected = quadAt(rowAt(dq, first + query, quads + 1), quads);
      setQuad(scores, query, share);
      setQuad(slopes, query, f32x4.mul(share, f32x4.sub(quadAt(slopes, query), expected)));
    }
    const to = rowAt(out, row, 2 * quads);
    mix(to, slopes, rowAt(q, first, quads), quads, count, quads, scale);
    mix(to + 16 * quads, scores, rowAt(dMixed, first, quads), quads, count, quads, f32x4.splat(1));
  }
}
