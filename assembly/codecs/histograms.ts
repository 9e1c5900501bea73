// Histograms of arrival times that lie one after another, as photon counters store their images.

function sumRuns<T>(target: usize, source: usize, pixels: u32, bins: u32, summed: u32): void {
  for (let pixel: u32 = 0; pixel < pixels; pixel++) {
    for (let left = bins; left > 0; target += 4) {
      const run = min(left, summed);
      let total: u32 = 0;
      for (const end = source + run * sizeof<T>(); source < end; source += sizeof<T>()) {
        total += <u32>load<T>(source);
      }
      store<u32>(target, total);
      left -= run;
    }
  }
}

/** Sums each `summed` neighbouring u16 or u32 bins to one u32. A histogram's last sum may have fewer. */
export function sumBins(
  target: usize,
  source: usize,
  pixels: u32,
  bins: u32,
  summed: u32,
  valueBytes: u32,
): void {
  if (valueBytes === 2) sumRuns<u16>(target, source, pixels, bins, summed);
  else sumRuns<u32>(target, source, pixels, bins, summed);
}

function addAll<T>(totals: usize, source: usize, pixels: u32, bins: u32): void {
  const lanes = <u32>(16 / sizeof<T>());
  for (let pixel: u32 = 0; pixel < pixels; pixel++, source += bins * sizeof<T>()) {
    for (let first: u32 = 0; first < bins; first += lanes) {
      // Most bins of most images are empty.
      if (!v128.any_true(v128.load(source + first * sizeof<T>()))) continue;
      for (let bin = first; bin < min(first + lanes, bins); bin++) {
        const count = <f64>load<T>(source + bin * sizeof<T>());
        store<f64>(totals + bin * 8, load<f64>(totals + bin * 8) + count);
      }
    }
  }
}

/** Adds every u16 or u32 histogram to the f64 `totals`. It may read 15 bytes past the last. */
export function addHistograms(
  totals: usize,
  source: usize,
  pixels: u32,
  bins: u32,
  valueBytes: u32,
): void {
  if (valueBytes === 2) addAll<u16>(totals, source, pixels, bins);
  else addAll<u32>(totals, source, pixels, bins);
}
