/** A vec4 is four floats. Rows are whole vec4s, and sizes count them. */

export function vec4At(start: usize, index: i32): v128 {
  return v128.load(start + ((<usize>index) << 4));
}

export function setVec4(start: usize, index: i32, value: v128): void {
  v128.store(start + ((<usize>index) << 4), value);
}

export function rowAt(start: usize, row: i32, vec4s: i32): usize {
  return start + ((<usize>(row * vec4s)) << 4);
}

export function intAt(start: usize, index: i32): i32 {
  return load<i32>(start + ((<usize>index) << 2));
}

export function floatAt(start: usize, index: i32): f32 {
  return load<f32>(start + ((<usize>index) << 2));
}

export function plusProduct(total: v128, one: v128, other: v128): v128 {
  return f32x4.add(total, f32x4.mul(one, other));
}

export function sumLanes(v4: v128): f32 {
  const halves = f32x4.add(v4, v128.shuffle<f32>(v4, v4, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

/** eˣ = 2ⁿ · eʳ, with eʳ from its series. It stops at e⁻³⁰, as smaller numbers breed slow subnormal ones. */
export function exp(power: v128): v128 {
  const x = f32x4.pmax(power, f32x4.splat(-30));
  // Adding 1.5 · 2²³ rounds to a whole number, and leaves it in the low bits.
  const shifted = plusProduct(f32x4.splat(12582912), x, f32x4.splat(Mathf.LOG2E));
  const r = plusProduct(x, f32x4.sub(shifted, f32x4.splat(12582912)), f32x4.splat(-Mathf.LN2));
  let series = plusProduct(f32x4.splat(1.0 / 120), r, f32x4.splat(1.0 / 720));
  series = plusProduct(f32x4.splat(1.0 / 24), r, series);
  series = plusProduct(f32x4.splat(1.0 / 6), r, series);
  series = plusProduct(f32x4.splat(0.5), r, series);
  series = plusProduct(f32x4.splat(1), r, series);
  series = plusProduct(f32x4.splat(1), r, series);
  return f32x4.mul(series, i32x4.add(i32x4.shl(shifted, 23), f32x4.splat(1)));
}
