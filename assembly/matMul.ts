import { intAt, plusProduct, rowAt } from './vec4';

export const RELU = 1;
export const ADD = 2;
const WHERE_POSITIVE = 3;

function finished(total: v128, extra: usize, finish: i32): v128 {
  if (finish === RELU) return f32x4.pmax(total, f32x4.splat(0));
  if (finish === ADD) return f32x4.add(total, v128.load(extra));
  if (finish === WHERE_POSITIVE) return v128.and(total, f32x4.gt(v128.load(extra), f32x4.splat(0)));
  return total;
}

function storePair(out: usize, extra: usize, offset: usize, left: v128, right: v128, finish: i32): void {
  v128.store(out + offset, inline.always(finished(left, extra + offset, finish)));
  v128.store(out + offset + 16, inline.always(finished(right, extra + offset + 16, finish)));
}

/**
 * Four rows by eight columns at a time, whose sums stay in registers. The steps through `a` are in bytes, so it may be
 * transposed. A last tile that is not full repeats its last row, so a row's result never depends on the others.
 */
function product(
  out: usize,
  a: usize,
  rowStep: usize,
  innerStep: usize,
  b: usize,
  extra: usize,
  rows: i32,
  inner: i32,
  columns: i32,
  finish: i32,
): void {
  const line = (<usize>columns) << 4;
  for (let row = 0; row < rows; row += 4) {
    const second = <usize>min(1, rows - 1 - row);
    const third = <usize>min(2, rows - 1 - row);
    const fourth = <usize>min(3, rows - 1 - row);
    const step1 = second * rowStep,
      step2 = third * rowStep,
      step3 = fourth * rowStep;
    for (let column: usize = 0; column < line; column += 32) {
      let left0 = f32x4.splat(0),
        left1 = left0,
        left2 = left0,
        left3 = left0;
      let right0 = left0,
        right1 = left0,
        right2 = left0,
        right3 = left0;
      let atA = a + row * rowStep;
      let atB = b + column;
      const end = atB + inner * line;
      do {
        const left = v128.load(atB),
          right = v128.load(atB, 16);
        let x = v128.load32_splat(atA);
        left0 = plusProduct(left0, x, left);
        right0 = plusProduct(right0, x, right);
        x = v128.load32_splat(atA + step1);
        left1 = plusProduct(left1, x, left);
        right1 = plusProduct(right1, x, right);
        x = v128.load32_splat(atA + step2);
        left2 = plusProduct(left2, x, left);
        right2 = plusProduct(right2, x, right);
        x = v128.load32_splat(atA + step3);
        left3 = plusProduct(left3, x, left);
        right3 = plusProduct(right3, x, right);
        atA += innerStep;
        atB += line;
      } while (atB < end);
      const corner = row * line + column;
      inline.always(storePair(out, extra, corner, left0, right0, finish));
      if (second > 0) inline.always(storePair(out, extra, corner + line, left1, right1, finish));
      if (third > 1) inline.always(storePair(out, extra, corner + 2 * line, left2, right2, finish));
      if (fourth > 2) inline.always(storePair(out, extra, corner + 3 * line, left3, right3, finish));
    }
  }
}

export function matMul(
  out: usize,
  a: usize,
  w: usize,
  extra: usize,
  rows: i32,
  inner: i32,
  columns: i32,
  stride: i32,
  finish: i32,
): void {
  product(out, a, (<usize>stride) << 4, 4, w, extra, rows, 4 * inner, columns, finish);
}

/** As many rows as keep both inputs in the first-level cache. */
const BLOCK = 32;

export function weightGrad(
  out: usize,
  a: usize,
  dy: usize,
  borders: usize,
  parts: i32,
  inner: i32,
  columns: i32,
  stride: i32,
): void {
  for (let part = 0; part < parts; part++, out = rowAt(out, 4 * inner, columns)) {
    const first = intAt(borders, part),
      end = intAt(borders, part + 1);
    if (first === end) memory.fill(out, 0, 64 * inner * columns);
    for (let row = first; row < end; row += BLOCK) {
      const left = rowAt(a, row, stride),
        right = rowAt(dy, row, columns);
      product(
        out,
        left,
        4,
        16 * stride,
        right,
        out,
        4 * inner,
        min(BLOCK, end - row),
        columns,
        row > first ? ADD : 0,
      );
    }
  }
}
