import { floatAt, intAt, plusProduct, vec4At, rowAt, setVec4, sumLanes } from './vec4';

export function addRow(to: usize, from: usize, vec4s: i32): void {
  for (let v4 = 0; v4 < vec4s; v4++) setVec4(to, v4, f32x4.add(vec4At(to, v4), vec4At(from, v4)));
}

export function gatherSum(out: usize, table: usize, ids: usize, rows: i32, window: i32, vec4s: i32): void {
  memory.fill(out, 0, 16 * rows * vec4s);
  for (let row = 0; row < rows; row++) {
    for (let slot = 0; slot < window; slot++) {
      const id = intAt(ids, row * window + slot);
      if (id >= 0) inline.always(addRow(rowAt(out, row, vec4s), rowAt(table, id, vec4s), vec4s));
    }
  }
}

export function scatterSum(
  out: usize,
  ids: usize,
  dy: usize,
  borders: usize,
  parts: i32,
  window: i32,
  vec4s: i32,
  words: i32,
): void {
  memory.fill(out, 0, 16 * parts * window * words * vec4s);
  for (let part = 0; part < parts; part++, out = rowAt(out, window * words, vec4s)) {
    for (let row = intAt(borders, part); row < intAt(borders, part + 1); row++) {
      for (let slot = 0; slot < window; slot++) {
        const id = intAt(ids, row * window + slot);
        if (id >= 0) inline.always(addRow(rowAt(out, id, vec4s), rowAt(dy, row, vec4s), vec4s));
      }
    }
  }
}

export function matrixAt(
  out: usize,
  flat: usize,
  start: i32,
  rows: i32,
  columns: i32,
  transposes: bool,
): void {
  const from = flat + 4 * start;
  if (!transposes) return memory.copy(out, from, 4 * rows * columns);
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++)
      store<f32>(out + 4 * (column * rows + row), floatAt(from, row * columns + column));
}

function meanProduct(one: usize, other: usize, vec4s: i32): f32 {
  let total = f32x4.splat(0);
  for (let v4 = 0; v4 < vec4s; v4++) total = plusProduct(total, vec4At(one, v4), vec4At(other, v4));
  return sumLanes(total) / (4 * <f32>vec4s);
}

function inverseRms(x: usize, vec4s: i32): f32 {
  return 1 / Mathf.sqrt(meanProduct(x, x, vec4s) + 1e-5);
}

export function norm(out: usize, x: usize, rows: i32, vec4s: i32): void {
  for (let row = 0; row < rows; row++) {
    const scale = f32x4.splat(inverseRms(rowAt(x, row, vec4s), vec4s));
    for (let at = row * vec4s; at < (row + 1) * vec4s; at++)
      setVec4(out, at, f32x4.mul(vec4At(x, at), scale));
  }
}

export function normGrad(out: usize, x: usize, dy: usize, carried: usize, rows: i32, vec4s: i32): void {
  for (let row = 0; row < rows; row++) {
    const scale = inverseRms(rowAt(x, row, vec4s), vec4s);
    const along = -scale * scale * meanProduct(rowAt(x, row, vec4s), rowAt(dy, row, vec4s), vec4s);
    for (let at = row * vec4s; at < (row + 1) * vec4s; at++) {
      const across = plusProduct(vec4At(dy, at), vec4At(x, at), f32x4.splat(along));
      setVec4(
        out,
        at,
        plusProduct(carried ? vec4At(carried, at) : f32x4.splat(0), across, f32x4.splat(scale)),
      );
    }
  }
}

export function rotate(
  out: usize,
  x: usize,
  angles: usize,
  rows: i32,
  vec4s: i32,
  stride: i32,
  sign: i32,
): void {
  for (let row = 0; row < rows; row++) {
    const from = rowAt(x, row, stride);
    const to = rowAt(out, row, vec4s);
    for (let pair = 0; pair < 4; pair += 2) {
      const cos = f32x4.splat(floatAt(angles, 4 * row + pair));
      const sin = f32x4.splat(floatAt(angles, 4 * row + pair + 1) * <f32>sign);
      setVec4(
        to,
        pair,
        f32x4.sub(f32x4.mul(vec4At(from, pair), cos), f32x4.mul(vec4At(from, pair + 1), sin)),
      );
      setVec4(to, pair + 1, plusProduct(f32x4.mul(vec4At(from, pair), sin), vec4At(from, pair + 1), cos));
    }
    for (let v4 = 4; v4 < vec4s; v4++) setVec4(to, v4, vec4At(from, v4));
  }
}
