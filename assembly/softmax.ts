import { exp, floatAt, intAt, plusProduct, vec4At, rowAt, setVec4, sumLanes } from './vec4';

/** log x = n · log 2 + 2 · atanh((m − 1) / (m + 1)), for x = 2ⁿ · m. The built-in one needs a table in memory. */
function log(x: f32): f32 {
  const n = (reinterpret<i32>(x * Mathf.SQRT2) >> 23) - 127;
  const m = <f64>reinterpret<f32>(reinterpret<i32>(x) - (n << 23));
  const t = (m - 1) / (m + 1);
  const s = t * t;
  return <f32>(<f64>n * Math.LN2 + 2 * t * (1 + s * (1.0 / 3 + s * (1.0 / 5 + s * (1.0 / 7 + s / 9)))));
}

export function score(out: usize, logits: usize, chosen: usize, rows: i32, vec4s: i32): void {
  memory.fill(out, 0, 12 * rows);
  for (let row = 0; row < rows; row++) {
    const choice = intAt(chosen, row);
    if (choice < 0) continue;
    const own = rowAt(logits, row, vec4s);
    let tops = vec4At(own, 0);
    for (let v4 = 1; v4 < vec4s; v4++) tops = f32x4.pmax(tops, vec4At(own, v4));
    tops = f32x4.pmax(tops, v128.shuffle<f32>(tops, tops, 2, 3, 0, 1));
    tops = f32x4.pmax(tops, v128.shuffle<f32>(tops, tops, 1, 0, 3, 2));
    let totals = f32x4.splat(0),
      moments = totals;
    for (let v4 = 0; v4 < vec4s; v4++) {
      const power = f32x4.sub(vec4At(own, v4), tops);
      const odds = inline.always(exp(power));
      totals = f32x4.add(totals, odds);
      moments = plusProduct(moments, odds, power);
    }
    const top = f32x4.extract_lane(tops, 0);
    const total = sumLanes(totals);
    store<f32>(out + 4 * row, floatAt(own, choice) - top - log(total));
    store<f32>(out + 4 * (rows + row), log(total) - sumLanes(moments) / total);
    store<f32>(out + 4 * (2 * rows + row), top + log(total));
  }
}

export function scoreGrad(
  out: usize,
  logits: usize,
  chosen: usize,
  scored: usize,
  slope: usize,
  entropySlope: usize,
  rows: i32,
  vec4s: i32,
): void {
  memory.fill(out, 0, 16 * rows * vec4s);
  for (let row = 0; row < rows; row++) {
    const choice = intAt(chosen, row);
    if (choice < 0) continue;
    const spread = entropySlope ? floatAt(entropySlope, row) : 0;
    const level = f32x4.splat(-floatAt(slope, row) - spread * floatAt(scored, rows + row));
    const logTotal = f32x4.splat(floatAt(scored, 2 * rows + row));
    for (let at = row * vec4s; at < (row + 1) * vec4s; at++) {
      const logProb = f32x4.sub(vec4At(logits, at), logTotal);
      setVec4(
        out,
        at,
        f32x4.mul(inline.always(exp(logProb)), plusProduct(level, logProb, f32x4.splat(-spread))),
      );
    }
    const to = rowAt(out, row, vec4s) + 4 * choice;
    store<f32>(to, load<f32>(to) + floatAt(slope, row));
  }
}
