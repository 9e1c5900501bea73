import type { Finding } from "../../core/finding.js";
import type { NumericArray, PixelSize } from "../../core/images.js";
import type { FrameTiming } from "../timing.js";
import type { PixelType } from "./pixel-types.js";

/** What a file's metadata calls an axis. `frame` is phase or delay; `colour` is red, green, blue. */
export type AxisName = "x" | "y" | "z" | "time" | "channel" | "frame" | "colour";

export interface ArrayAxis {
  length: number;
  /** Values from one step along the axis to the next. */
  stride: number;
  name?: AxisName;
  /** Its coordinate falls as its index rises. */
  descending?: boolean;
  run?: AxisRun;
}

/** What is known of the longer run that an axis is a part of. */
export interface AxisRun {
  /** The index of its first step in that run. */
  first: number;
  /** The steps that the file's description counts. */
  planned?: number;
  /** It runs on from file to file. */
  isJoined?: boolean;
  /** Those files state their frames' numbers, so none is lost unseen. */
  isNumbered?: boolean;
}

/** What a file says about where and when its values were taken. */
export interface Scales {
  pixelSize?: PixelSize;
  zStepMicrometres?: number;
  timeStepSeconds?: number;
  /** The position of the sample with the least x, y and z. */
  originMillimetres?: [number, number, number];
}

/** An array of numbers in a file. Every image format is read through this. */
export interface StoredArray {
  /** Its name inside the file; empty where a format holds only one. */
  name: string;
  /** In the order in which the program that wrote it shows its shape. */
  axes: ArrayAxis[];
  /**
   * How unnamed axes are usually meant: `pages` and `frames-first` end with rows and columns, the
   * first more surely; `frames-last` starts with them.
   */
  convention: "pages" | "frames-first" | "frames-last";
  /** Programs differ on the order of its rows and columns, and it names neither. */
  mayBeTransposed?: boolean;
  /** Why its files or frames seem not to be all there. */
  gap?: Finding;
  pixelType: PixelType;
  /** Where fewer bits are stored than the pixel type has. */
  bitDepth?: number;
  /** The last step of the `colour` axis is opacity. */
  hasOpacity?: boolean;
  calibration?: Scales;
  /** Of the axis named `frame`. */
  timing?: FrameTiming;
  /** When each page was taken, in stored order, by any one clock. NaN where it is not stated. */
  pageTimesSeconds?: number[];
  /** A folder's files end to end, for points that run from one file into the next. */
  asOneRun?: StoredArray;
  /** Where the `channel` option chooses among a file's arrays. */
  channel?: number;
  findings?: Finding[];
  /** Fills `target`, of the pixel type, with the values from index `start` on, in stored order. */
  fill: (target: NumericArray, start: number) => Promise<void>;
}

export function withFinding(array: StoredArray, finding: Finding): StoredArray {
  const { findings = [], asOneRun } = array;
  return {
    ...array,
    findings: [...findings, finding],
    asOneRun: asOneRun && withFinding(asOneRun, finding),
  };
}

export type AxisExtent = Omit<ArrayAxis, "stride">;

export function countValues(axes: readonly AxisExtent[]): number {
  return axes.reduce((count, { length }) => count * length, 1);
}

/** Axes of which the last runs fastest. */
export function rowMajor(extents: readonly AxisExtent[]): ArrayAxis[] {
  return extents.map((extent, i) => ({ ...extent, stride: countValues(extents.slice(i + 1)) }));
}

/** Axes of which the first runs fastest. */
export function columnMajor(extents: readonly AxisExtent[]): ArrayAxis[] {
  return rowMajor(extents.toReversed()).toReversed();
}

export function unnamed(shape: readonly number[]): AxisExtent[] {
  return shape.map((length) => ({ length }));
}

/** The axes that are longer than 1, and rows and columns of any length. */
export function longAxes({ axes }: Pick<StoredArray, "axes">): ArrayAxis[] {
  return axes.filter(({ length, name }) => length !== 1 || name === "x" || name === "y");
}

export function shapeText(axes: readonly AxisExtent[]): string {
  return axes.map(({ length }) => length).join("×") || "1";
}

const AXIS_LETTERS: Readonly<Record<string, AxisName>> = {
  X: "x",
  Y: "y",
  Z: "z",
  T: "time",
  C: "channel",
  // tifffile and PhasorPy call a histogram's bins H, and phases P.
  H: "frame",
  P: "frame",
};

/** The meaning of one letter of a string such as `TCYX`. */
export function axisNamed(letter: string | undefined): AxisName | undefined {
  return letter?.length === 1 ? AXIS_LETTERS[letter.toUpperCase()] : undefined;
}

/** A `fill` for an array that is stored as equal pieces, such as pages, each read as a whole. */
export function fillFromPieces(
  pieceLength: number,
  allocate: () => NumericArray,
  fillPiece: (target: NumericArray, piece: number) => Promise<void>,
): StoredArray["fill"] {
  let kept: { piece: number; values: NumericArray } | undefined;
  return async (target, start) => {
    for (let done = 0; done < target.length;) {
      const piece = Math.floor((start + done) / pieceLength);
      const skipped = (start + done) % pieceLength;
      const count = Math.min(pieceLength - skipped, target.length - done);
      if (count === pieceLength) {
        await fillPiece(target.subarray(done, done + count), piece);
      } else {
        const values = kept?.piece === piece ? kept.values : allocate();
        if (values !== kept?.values) await fillPiece(values, piece);
        kept = { piece, values };
        target.set(values.subarray(skipped, skipped + count), done);
      }
      done += count;
    }
  };
}
