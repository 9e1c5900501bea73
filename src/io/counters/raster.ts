// Follows a scanner's markers: which row of which scan each line is.

/** How an image was scanned. Each mask is the bit of one marker input. */
export interface ScanMarkers {
  width: number;
  height: number;
  lineStartMask: number;
  lineStopMask: number;
  /** 0 if scans simply follow one another. */
  frameMask: number;
  isBidirectional: boolean;
  /** The share of a resonant mirror's amplitude that a line covers; 0 for a steady sweep. */
  sineShare: number;
}

export interface Line {
  scan: number;
  /** The mirror's way back may add rows beyond the image. */
  row: number;
  firstPulse: number;
  /** 0 if its end has no marker. */
  pulses: number;
}

/** Plain data, so that a pass can go on from a copy. */
export interface ScanPosition {
  /** Of the last line that ended; -1 before the first. */
  scan: number;
  row: number;
  /** When the line in progress started. */
  linePulse?: number;
  /** When a frame marker came that no line has followed yet. */
  framePulse?: number;
}

/** Returns the line that these markers end, if any. */
export function passMarkers(
  position: ScanPosition,
  raster: ScanMarkers,
  markers: number,
  pulse: number,
): Line | undefined {
  const { linePulse } = position;
  const [starts, stops] = [markers & raster.lineStartMask, markers & raster.lineStopMask];
  let line: Line | undefined;
  if (linePulse !== undefined && (starts || stops)) {
    // Scanners send the frame marker on either side of the nearest line marker.
    const isMarked = (position.framePulse ?? Infinity) <= (linePulse + pulse) / 2;
    const isFull = raster.frameMask === 0 && position.row + 1 === raster.height;
    if (isMarked) position.framePulse = undefined;
    if (isMarked || isFull || position.scan < 0) {
      position.scan++;
      position.row = 0;
    } else position.row++;
    const pulses = stops ? pulse - linePulse : 0;
    line = { scan: position.scan, row: position.row, firstPulse: linePulse, pulses };
    position.linePulse = undefined;
  }
  if (markers & raster.frameMask) position.framePulse = pulse;
  if (starts) position.linePulse = pulse;
  return line;
}

/** Whether a line is in progress that is a row of the image, as far as can be told before it ends. */
export function isInImage(
  { row, linePulse, framePulse }: ScanPosition,
  raster: ScanMarkers,
): boolean {
  const wraps = raster.frameMask === 0 || framePulse !== undefined;
  return linePulse !== undefined && (wraps || row + 1 < raster.height);
}

const STEPS_PER_COLUMN = 32;

/** The column at each of many equal steps of a line's time. */
export function columnsInTime({ width, sineShare }: ScanMarkers): Uint32Array {
  const length = width * (sineShare > 0 ? STEPS_PER_COLUMN : 1);
  return Uint32Array.from({ length }, (_, step) => {
    if (sineShare === 0) return step;
    const angle = Math.asin(sineShare) * ((2 * step + 1) / length - 1);
    return Math.floor((width / 2) * (1 + Math.sin(angle) / sineShare));
  });
}
