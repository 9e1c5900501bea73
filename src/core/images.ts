/** Any typed array of numbers. */
export type NumericArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array;

/** In pixels. */
export interface Size {
  width: number;
  height: number;
}

/** A place in a picture, in pixels. */
export type PixelPoint = readonly [x: number, y: number];

/** One plane of pixels, row after row. */
export interface Image<Data extends NumericArray = Float32Array> {
  data: Data;
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
}

/** The frames of one acquisition: frame after frame, row after row. */
export interface Stack<Data extends NumericArray = NumericArray> extends Image<Data> {
  frames: number;
}

/** Samples on a grid: x runs fastest, then y, then z, each ascending. */
export interface Volume<Data extends NumericArray = Float32Array> extends Image<Data> {
  /** Samples along z; 1 in two dimensions. */
  depth: number;
}

/** The distance between neighbouring columns (x) and rows (y). */
export interface PixelSize {
  xMicrometres: number;
  yMicrometres: number;
}

/** A named set of pixels. Regions may overlap. */
export interface Region {
  name: string;
  /** Each pixel's index, `row * width + column`, ascending. */
  pixels: Uint32Array;
}
