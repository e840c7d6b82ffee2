/** The small policy's network, as `src/policies/features/kernels/network.ts` explains it. */
import { floatAt, plusProduct } from './vec4';

const TILE = 16;

function plusUnit(score: v128, sums: v128, weight: usize): v128 {
  return plusProduct(score, f32x4.pmax(sums, f32x4.splat(0)), v128.load32_splat(weight));
}

/** Moves the bits one place up, and sets the lowest where the unit is active. */
function withBit(bits: v128, sums: v128): v128 {
  return i32x4.sub(i32x4.shl(bits, 1), f32x4.gt(sums, f32x4.splat(0)));
}

/** A last vec4 that is not full repeats its last row. */
function storeLanes(to: usize, values: v128, second: usize, third: usize, fourth: usize): void {
  v128.store32_lane(to, values, 0);
  v128.store32_lane(to + second, values, 1);
  v128.store32_lane(to + third, values, 2);
  v128.store32_lane(to + fourth, values, 3);
}

/** A vec4's lanes are four rows, and eight units stay in registers. Units past the last read on, and are dropped. */
export function scoreRows(
  out: usize,
  rows: usize,
  weights: usize,
  count: i32,
  width: i32,
  hidden: i32,
): void {
  const line = 4 * hidden;
  const output = weights + width * line;
  for (let row = 0; row < count; row += 4) {
    const second: usize = 4 * min(1, count - 1 - row),
      third: usize = 4 * min(2, count - 1 - row),
      fourth: usize = 4 * min(3, count - 1 - row);
    let score = f32x4.splat(0),
      tileBits = score;
    for (let first = 0; first < hidden; first += 8) {
      let sum0 = f32x4.splat(0),
        sum1 = sum0,
        sum2 = sum0,
        sum3 = sum0,
        sum4 = sum0,
        sum5 = sum0,
        sum6 = sum0,
        sum7 = sum0;
      let at0 = rows + 4 * row * width;
      let at1 = at0 + second * width,
        at2 = at0 + third * width,
        at3 = at0 + fourth * width;
      for (let at = weights + 4 * first; at < output; at += line, at0 += 4, at1 += 4, at2 += 4, at3 += 4) {
        const x = v128.load32_lane(
          at3,
          v128.load32_lane(at2, v128.load32_lane(at1, v128.load32_zero(at0), 1), 2),
          3,
        );
        sum0 = plusProduct(sum0, x, v128.load32_splat(at));
        sum1 = plusProduct(sum1, x, v128.load32_splat(at, 4));
        sum2 = plusProduct(sum2, x, v128.load32_splat(at, 8));
        sum3 = plusProduct(sum3, x, v128.load32_splat(at, 12));
        sum4 = plusProduct(sum4, x, v128.load32_splat(at, 16));
        sum5 = plusProduct(sum5, x, v128.load32_splat(at, 20));
        sum6 = plusProduct(sum6, x, v128.load32_splat(at, 24));
        sum7 = plusProduct(sum7, x, v128.load32_splat(at, 28));
      }
      const at = output + 4 * first,
        units = hidden - first;
      score = plusUnit(score, sum0, at);
      if (units > 1) score = plusUnit(score, sum1, at + 4);
      if (units > 2) score = plusUnit(score, sum2, at + 8);
      if (units > 3) score = plusUnit(score, sum3, at + 12);
      if (units > 4) score = plusUnit(score, sum4, at + 16);
      if (units > 5) score = plusUnit(score, sum5, at + 20);
      if (units > 6) score = plusUnit(score, sum6, at + 24);
      if (units > 7) score = plusUnit(score, sum7, at + 28);
      let bits = withBit(withBit(withBit(withBit(i32x4.splat(0), sum7), sum6), sum5), sum4);
      bits = withBit(withBit(withBit(withBit(bits, sum3), sum2), sum1), sum0);
      tileBits = first % TILE > 0 ? v128.or(tileBits, i32x4.shl(bits, 8)) : bits;
      storeLanes(
        out + 4 * ((1 + first / TILE) * count + row),
        f32x4.convert_i32x4_s(tileBits),
        second,
        third,
        fourth,
      );
    }
    storeLanes(out + 4 * row, score, second, third, fourth);
  }
}

/** So many rows stay in the cache while every tile passes over them. */
const BLOCK = 2000;

/** Adds eight sums to a feature's row of the result, as far as it has units. */
function addUnits(to: usize, left: v128, right: v128, units: i32): void {
  for (let unit = 0; unit < min(8, units); unit++) {
    if (unit === 4) left = right;
    store<f32>(to + 4 * unit, floatAt(to, unit) + f32x4.extract_lane(left, 0));
    left = v128.shuffle<f32>(left, left, 1, 2, 3, 0);
  }
}

/** Four features by eight units at a time. A last band that is not full reads on into the next row, and drops that. */
export function scoreRowsGrad(
  out: usize,
  rows: usize,
  scored: usize,
  slope: usize,
  count: i32,
  learning: i32,
  width: i32,
  hidden: i32,
): void {
  memory.fill(out, 0, 4 * width * hidden);
  for (let from = 0; from < learning; from += BLOCK) {
    const end = slope + 4 * min(learning, from + BLOCK);
    for (let first = 0; first < hidden; first += 8) {
      const leftBits = i32x4.shl(i32x4(1, 2, 4, 8), first % TILE);
      const rightBits = i32x4.shl(leftBits, 4);
      for (let band = 0; band < width; band += 4) {
        let left0 = f32x4.splat(0),
          left1 = left0,
          left2 = left0,
          left3 = left0;
        let right0 = left0,
          right1 = left0,
          right2 = left0,
          right3 = left0;
        let atRow = rows + 4 * (from * width + band);
        let atBits = scored + 4 * ((1 + first / TILE) * count + from);
        for (let at = slope + 4 * from; at < end; at += 4, atBits += 4, atRow += 4 * width) {
          // Adding 2²³ leaves a whole number in a float's low bits.
          const bits = f32x4.add(v128.load32_splat(atBits), f32x4.splat(8388608));
          const left = i32x4.eq(v128.and(bits, leftBits), leftBits);
          const right = i32x4.eq(v128.and(bits, rightBits), rightBits);
          const scaled = f32x4.mul(v128.load(atRow), v128.load32_splat(at));
          let x = v128.shuffle<f32>(scaled, scaled, 0, 0, 0, 0);
          left0 = f32x4.add(left0, v128.and(x, left));
          right0 = f32x4.add(right0, v128.and(x, right));
          x = v128.shuffle<f32>(scaled, scaled, 1, 1, 1, 1);
          left1 = f32x4.add(left1, v128.and(x, left));
          right1 = f32x4.add(right1, v128.and(x, right));
          x = v128.shuffle<f32>(scaled, scaled, 2, 2, 2, 2);
          left2 = f32x4.add(left2, v128.and(x, left));
          right2 = f32x4.add(right2, v128.and(x, right));
          x = v128.shuffle<f32>(scaled, scaled, 3, 3, 3, 3);
          left3 = f32x4.add(left3, v128.and(x, left));
          right3 = f32x4.add(right3, v128.and(x, right));
        }
        const to = out + 4 * (band * hidden + first);
        addUnits(to, left0, right0, hidden - first);
        if (band + 1 < width) addUnits(to + 4 * hidden, left1, right1, hidden - first);
        if (band + 2 < width) addUnits(to + 8 * hidden, left2, right2, hidden - first);
        if (band + 3 < width) addUnits(to + 12 * hidden, left3, right3, hidden - first);
      }
    }
  }
}
