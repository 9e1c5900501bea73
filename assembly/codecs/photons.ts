// PicoQuant's T3 records. Each is a u32 whose low bits count pulses, and whose other bits are its key:
// a photon's channel and arrival bin, a marker, or an overflow of the pulses' counter.
// Photons and overflows come in no order, so the loops branch only on markers.

/** `RecordLayout` in src/wasm/photons.ts. */
@unmanaged
class Layout {
  pulseBits!: u32;
  binBits!: u32;
  photonKeys!: u32;
  firstMarkerKey!: u32;
  markerKeys!: u32;
  firstOverflowKey!: u32;
  overflowKeys!: u32;
  overflowCountMask!: u32;
}

/** `Cursor` in src/wasm/photons.ts. */
@unmanaged
class Cursor {
  overflows!: f64;
  collected!: f64;
}

/**
 * Reads up to the next marker, and returns how many records came before it. Each photon adds 1 to
 * the u32 at its key in `counts`, if `isCounted`. The u32 after the last photon key is scratch.
 */
export function countPhotons(
  records: usize,
  length: u32,
  layoutAt: usize,
  cursorAt: usize,
  counts: usize,
  isCounted: bool,
): u32 {
  const layout = changetype<Layout>(layoutAt);
  const shift = layout.pulseBits;
  const firstMarker = layout.firstMarkerKey;
  const markers = layout.markerKeys;
  const firstOverflow = layout.firstOverflowKey;
  const overflowKeys = layout.overflowKeys;
  const countMask = layout.overflowCountMask;
  const scratch = layout.photonKeys;
  let overflows: u64 = 0;
  let i: u32 = 0;
  for (; i < length; i++) {
    const record = load<u32>(records + i * 4);
    const key = record >> shift;
    if (key - firstMarker < markers) break;
    overflows += max(record & countMask, 1) & (0 - <u32>(key - firstOverflow < overflowKeys));
    if (!isCounted) continue;
    const at = counts + min(key, scratch) * 4;
    store<u32>(at, load<u32>(at) + 1);
  }
  changetype<Cursor>(cursorAt).overflows += <f64>overflows;
  return i;
}

/**
 * Reads as `countPhotons` does, and appends two u32 for each photon of `channel` to `photons`: the low
 * bits of its pulse's number, and its bin. There must be room for one more than `length` photons.
 */
export function collectPhotons(
  records: usize,
  length: u32,
  layoutAt: usize,
  cursorAt: usize,
  photons: usize,
  channel: u32,
): u32 {
  const layout = changetype<Layout>(layoutAt);
  const cursor = changetype<Cursor>(cursorAt);
  const shift = layout.pulseBits;
  const pulseMask = ((<u32>1) << shift) - 1;
  const firstMarker = layout.firstMarkerKey;
  const markers = layout.markerKeys;
  const firstOverflow = layout.firstOverflowKey;
  const overflowKeys = layout.overflowKeys;
  const countMask = layout.overflowCountMask;
  const bins = (<u32>1) << layout.binBits;
  const firstKey = channel * bins;
  let overflows = <u64>cursor.overflows;
  let next = photons + <u32>cursor.collected * 8;
  let i: u32 = 0;
  for (; i < length; i++) {
    const record = load<u32>(records + i * 4);
    const key = record >> shift;
    if (key - firstMarker < markers) break;
    overflows += max(record & countMask, 1) & (0 - <u32>(key - firstOverflow < overflowKeys));
    store<u32>(next, ((<u32>overflows) << shift) | (record & pulseMask));
    store<u32>(next, key - firstKey, 4);
    next += (<u32>(key - firstKey < bins)) << 3;
  }
  cursor.overflows = <f64>overflows;
  cursor.collected = <f64>((next - photons) >> 3);
  return i;
}

/**
 * Counts a line's collected photons in the u32 frames whose first has that line's row at `row`.
 * `columns` has the column at each of `steps` equal steps of the line's time, and `frameStarts`
 * the index at which each bin's frame starts.
 */
export function placePhotons(
  row: usize,
  photons: usize,
  length: u32,
  firstPulse: u32,
  pulses: f64,
  columns: usize,
  steps: u32,
  frameStarts: usize,
): void {
  for (const end = photons + length * 8; photons < end; photons += 8) {
    const elapsed = <f64>(load<u32>(photons) - firstPulse);
    if (elapsed >= pulses) continue;
    const step = min(<u32>((elapsed * <f64>steps) / pulses), steps - 1);
    const frame = load<u32>(frameStarts + load<u32>(photons, 4) * 4);
    const at = row + (frame + load<u32>(columns + step * 4)) * 4;
    store<u32>(at, load<u32>(at) + 1);
  }
}
