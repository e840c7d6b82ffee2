import { floatAt, intAt, plusProduct, quadAt, rowAt, setQuad, sumLanes } from './quads';

function addRow(to: usize, from: usize, quads: i32): void {
  for (let quad = 0; quad < quads; quad++) setQuad(to, quad, f32x4.add(quadAt(to, quad), quadAt(from, quad)));
}

export function gatherSum(out: usize, table: usize, ids: usize, rows: i32, window: i32, quads: i32): void {
  memory.fill(out, 0, 16 * rows * quads);
  for (let row = 0; row < rows; row++) {
    for (let slot = 0; slot < window; slot++) {
      const id = intAt(ids, row * window + slot);
      if (id >= 0) inline.always(addRow(rowAt(out, row, quads), rowAt(table, id, quads), quads));
    }
  }
}

export function scatterSum(
  out: usize,
  ids: usize,
  dy: usize,
  rows: i32,
  window: i32,
  quads: i32,
  words: i32,
): void {
  memory.fill(out, 0, 16 * window * words * quads);
  for (let row = 0; row < rows; row++) {
    for (let slot = 0; slot < window; slot++) {
      const id = intAt(ids, row * window + slot);
      if (id >= 0) inline.always(addRow(rowAt(out, id, quads), rowAt(dy, row, quads), quads));
    }
  }
}

export function storeRows(out: usize, x: usize, places: usize, _cache: usize, rows: i32, quads: i32): void {
  for (let row = 0; row < rows; row++) {
    const place = intAt(places, row);
    if (place >= 0) memory.copy(rowAt(out, place, quads), rowAt(x, row, quads), 16 * quads);
  }
}

function meanProduct(one: usize, other: usize, quads: i32): f32 {
  let total = f32x4.splat(0);
  for (let quad = 0; quad < quads; quad++) total = plusProduct(total, quadAt(one, quad), quadAt(other, quad));
  return sumLanes(total) / (4 * <f32>quads);
}

function inverseRms(x: usize, quads: i32): f32 {
  return 1 / Mathf.sqrt(meanProduct(x, x, quads) + 1e-5);
}

export function norm(out: usize, x: usize, rows: i32, quads: i32): void {
  for (let row = 0; row < rows; row++) {
    const scale = f32x4.splat(inverseRms(rowAt(x, row, quads), quads));
    for (let at = row * quads; at < (row + 1) * quads; at++)
      setQuad(out, at, f32x4.mul(quadAt(x, at), scale));
  }
}

export function normGrad(out: usize, x: usize, dy: usize, carried: usize, rows: i32, quads: i32): void {
  for (let row = 0; row < rows; row++) {
    const scale = inverseRms(rowAt(x, row, quads), quads);
    const along = -scale * scale * meanProduct(rowAt(x, row, quads), rowAt(dy, row, quads), quads);
    for (let at = row * quads; at < (row + 1) * quads; at++) {
      const across = plusProduct(quadAt(dy, at), quadAt(x, at), f32x4.splat(along));
      setQuad(
        out,
        at,
        plusProduct(carried ? quadAt(carried, at) : f32x4.splat(0), across, f32x4.splat(scale)),
      );
    }
  }
}

export function rotate(
  out: usize,
  x: usize,
  angles: usize,
  rows: i32,
  quads: i32,
  stride: i32,
  sign: i32,
): void {
  for (let row = 0; row < rows; row++) {
    const from = rowAt(x, row, stride);
    const to = rowAt(out, row, quads);
    for (let pair = 0; pair < 4; pair += 2) {
      const cos = f32x4.splat(floatAt(angles, 4 * row + pair));
      const sin = f32x4.splat(floatAt(angles, 4 * row + pair + 1) * <f32>sign);
      setQuad(
        to,
        pair,
        f32x4.sub(f32x4.mul(quadAt(from, pair), cos), f32x4.mul(quadAt(from, pair + 1), sin)),
      );
      setQuad(to, pair + 1, plusProduct(f32x4.mul(quadAt(from, pair), sin), quadAt(from, pair + 1), cos));
    }
    for (let quad = 4; quad < quads; quad++) setQuad(to, quad, quadAt(from, quad));
  }
}
