// Lifetime (µs) to pO2 (mmHg). Planes hold `count` f32 values, padded to whole vectors. `po2` may
// be `lifetime`. `sd` is 0, or a plane that goes in as µs and comes out as mmHg.

function scaleByMagnitude(sd: usize, slope: v128): void {
  v128.store(sd, f32x4.mul(v128.load(sd), f32x4.abs(slope)));
}

/** pO2 = scale / lifetime − offset. */
export function oxygenLinear(
  lifetime: usize,
  po2: usize,
  sd: usize,
  count: i32,
  scale: f32,
  offset: f32,
): void {
  const scales = f32x4.splat(scale);
  const offsets = f32x4.splat(offset);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const tau = v128.load(lifetime + at);
    const quenching = f32x4.div(scales, tau);
    v128.store(po2 + at, f32x4.sub(quenching, offsets));
    if (sd) scaleByMagnitude(sd + at, f32x4.div(quenching, tau));
  }
}

/** Solves lifetime / tau0 = fraction / (1 + k1 pO2) + (1 − fraction) / (1 + k2 pO2). */
export function oxygenTwoSite(
  lifetime: usize,
  po2: usize,
  sd: usize,
  count: i32,
  tau0: f32,
  fraction: f32,
  k1: f32,
  k2: f32,
): void {
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  const sum = f32x4.splat(k1 + k2);
  const product = f32x4.splat(2 * k1 * k2);
  const crossed = f32x4.splat(fraction * k2 + (1 - fraction) * k1);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const ratio = f32x4.div(v128.load(lifetime + at), f32x4.splat(tau0));
    // The quadratic is (a/2) p² + b p − (c/2) = 0.
    const a = f32x4.mul(ratio, product);
    const b = f32x4.sub(f32x4.mul(ratio, sum), crossed);
    const c = f32x4.mul(f32x4.sub(one, ratio), f32x4.splat(2));
    const root = f32x4.sqrt(f32x4.add(f32x4.mul(b, b), f32x4.mul(a, c)));
    const stable = v128.bitselect(
      f32x4.div(c, f32x4.add(root, b)),
      f32x4.div(f32x4.sub(root, b), a),
      f32x4.gt(b, zero),
    );
    const solved = v128.and(
      f32x4.gt(ratio, zero),
      f32x4.lt(f32x4.abs(stable), f32x4.splat(Infinity)),
    );
    const p = v128.bitselect(stable, f32x4.splat(NaN), solved);
    v128.store(po2 + at, p);
    if (!sd) continue;
    const first = f32x4.add(one, f32x4.mul(f32x4.splat(k1), p));
    const second = f32x4.add(one, f32x4.mul(f32x4.splat(k2), p));
    scaleByMagnitude(
      sd + at,
      f32x4.div(f32x4.mul(first, second), f32x4.mul(root, f32x4.splat(tau0))),
    );
  }
}

/** e^x to f32 precision. It stays clear of subnormal numbers, and keeps NaN. */
function exponential(x: v128): v128 {
  x = f32x4.min(f32x4.max(x, f32x4.splat(-80)), f32x4.splat(80));
  const twos = f32x4.nearest(f32x4.mul(x, f32x4.splat(<f32>Math.LOG2E)));
  const rest = f32x4.sub(x, f32x4.mul(twos, f32x4.splat(<f32>Math.LN2)));
  let series = f32x4.splat(1.0 / 720);
  series = f32x4.add(f32x4.mul(series, rest), f32x4.splat(1.0 / 120));
  series = f32x4.add(f32x4.mul(series, rest), f32x4.splat(1.0 / 24));
  series = f32x4.add(f32x4.mul(series, rest), f32x4.splat(1.0 / 6));
  series = f32x4.add(f32x4.mul(series, rest), f32x4.splat(0.5));
  series = f32x4.add(f32x4.mul(series, rest), f32x4.splat(1));
  series = f32x4.add(f32x4.mul(series, rest), f32x4.splat(1));
  const biased = i32x4.add(i32x4.trunc_sat_f32x4_s(twos), i32x4.splat(127));
  return f32x4.mul(series, i32x4.shl(biased, 23));
}

/** pO2 = a1 exp(−lifetime / t1) + a2 exp(−lifetime / t2) + y0, for lifetimes above 0. */
export function oxygenTwoExponential(
  lifetime: usize,
  po2: usize,
  sd: usize,
  count: i32,
  a1: f32,
  t1: f32,
  a2: f32,
  t2: f32,
  y0: f32,
): void {
  const rate1 = f32x4.splat(-1 / t1);
  const rate2 = f32x4.splat(-1 / t2);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    let tau = v128.load(lifetime + at);
    tau = v128.bitselect(tau, f32x4.splat(NaN), f32x4.gt(tau, f32x4.splat(0)));
    const first = f32x4.mul(f32x4.splat(a1), inline.always(exponential(f32x4.mul(tau, rate1))));
    const second = f32x4.mul(f32x4.splat(a2), inline.always(exponential(f32x4.mul(tau, rate2))));
    v128.store(po2 + at, f32x4.add(f32x4.add(first, second), f32x4.splat(y0)));
    if (sd) scaleByMagnitude(sd + at, f32x4.add(f32x4.mul(first, rate1), f32x4.mul(second, rate2)));
  }
}

/** ln x to f32 precision, for normal numbers above 0. */
function logarithm(x: v128): v128 {
  // Splits x into a power of two, and a factor from √½ to √2.
  const twos = i32x4.shr_s(i32x4.sub(x, f32x4.splat(<f32>Math.SQRT1_2)), 23);
  const factor = i32x4.sub(x, i32x4.shl(twos, 23));
  const one = f32x4.splat(1);
  const z = f32x4.div(f32x4.sub(factor, one), f32x4.add(factor, one));
  const square = f32x4.mul(z, z);
  let series = f32x4.splat(2.0 / 7);
  series = f32x4.add(f32x4.mul(series, square), f32x4.splat(2.0 / 5));
  series = f32x4.add(f32x4.mul(series, square), f32x4.splat(2.0 / 3));
  series = f32x4.add(f32x4.mul(series, square), f32x4.splat(2));
  const whole = f32x4.mul(f32x4.convert_i32x4_s(twos), f32x4.splat(<f32>Math.LN2));
  return f32x4.add(whole, f32x4.mul(series, z));
}

/** pO2 = scale ((unquenched / lifetime)^p − 1), for lifetimes above 0. */
export function oxygenPower(
  lifetime: usize,
  po2: usize,
  sd: usize,
  count: i32,
  unquenched: f32,
  p: f32,
  scale: f32,
): void {
  const powers = f32x4.splat(p);
  const scales = f32x4.splat(scale);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const tau = v128.load(lifetime + at);
    const logRatio = inline.always(logarithm(f32x4.div(f32x4.splat(unquenched), tau)));
    const raised = f32x4.mul(scales, inline.always(exponential(f32x4.mul(powers, logRatio))));
    const quenching = v128.bitselect(raised, f32x4.splat(NaN), f32x4.gt(tau, f32x4.splat(0)));
    v128.store(po2 + at, f32x4.sub(quenching, scales));
    if (sd) scaleByMagnitude(sd + at, f32x4.div(f32x4.mul(powers, quenching), tau));
  }
}
