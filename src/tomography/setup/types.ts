import type { NumericArray } from "../../core/images.js";

/** A position: x and y, and z in three dimensions. */
export type Point = readonly number[];

/**
 * Values over the whole domain: x runs fastest, then y, then z, each ascending. They are one for
 * each node of the grid, or else pixels of any size that tile the domain.
 */
export interface SampledMap {
  data: NumericArray;
  /** Samples along x. */
  width: number;
  /** Samples along y. */
  height: number;
  /** Samples along z; 1 or absent in two dimensions. */
  depth?: number;
}

/** A ball; `disc` is another name for it, meant for two dimensions. */
export interface Sphere {
  shape: "sphere" | "disc";
  center: Point;
  radius: number;
}

/** A cylinder along one of the axes; a disc in two dimensions. */
export interface Cylinder {
  shape: "cylinder";
  center: Point;
  radius: number;
  /** Its length along the axis. By default it runs through the whole domain. */
  height?: number;
  /** Default: z. */
  axis?: "x" | "y" | "z";
}

/** A box whose sides follow the axes. */
export interface Box {
  shape: "box";
  center: Point;
  /** The sides' lengths. */
  size: Point;
}

/** A shape, in the setup's unit of length. */
export type Shape = Sphere | Cylinder | Box;

/** A shape with its own coefficients. One that it leaves out stays as it is around it. */
export type Inclusion = Shape & { mua?: number; musp?: number };

/** `open`: the box is a window into a larger medium, and only its faces that carry fibres are surfaces. */
export type Walls = "closed" | "open";

/**
 * A tomography experiment. Lengths, times and coefficients per length are in its `units`.
 * `Map` is how maps and masks are given: arrays here, and paths in a setup file.
 */
export interface Setup<Map = SampledMap> {
  /** Where editors find the JSON Schema. It is ignored. */
  $schema?: string;
  /** Absent means 1. */
  formatVersion?: number;
  /** `length` is um, mm, cm or m, and `time` is ps, ns, us or s. */
  units: { length: string; time: string };
  domain: {
    /** Two sides make the problem 2D, and three 3D. */
    size: Point;
    /** The distance between the grid's nodes. */
    spacing: number;
    /** The domain's lowest corner. Default: 0. */
    origin?: Point;
    /** The part of the box that holds the medium: a shape, or a map that is 0 outside. */
    mask?: Map | Shape;
    /**
     * A simulation takes `closed` if this is absent. Where it matters to a fit, the curves then choose
     * if they clearly can, and otherwise an error asks.
     */
    walls?: Walls;
  };
  /** The truth for a simulation, and the starting guess for a fit. */
  medium: {
    /** The absorption coefficient μa. */
    mua: number | Map;
    /** The reduced scattering coefficient μs′. */
    musp: number | Map;
    /** The refractive index, relative to the surroundings. */
    n: number;
    /** A of the boundary condition Φ + 2AD ∂Φ/∂ν = 0. By default it follows from `n`. */
    A?: number;
    /** Later ones cover earlier ones. */
    inclusions?: readonly Inclusion[];
  };
  /** Fibres on the surface that each emit and detect. Or give `sources` and `detectors`. */
  optodes?: readonly Point[];
  /** Fibres that only emit. */
  sources?: readonly Point[];
  /** Fibres that only detect. */
  detectors?: readonly Point[];
  time?: {
    /** A simulation samples at `step`, 2 `step`, and so on. */
    step?: number;
    /** The number of samples that a simulation takes. */
    count?: number;
    /** Each sample is the mean over a gate of this width, centred on its time. Also for fits. */
    gate?: number;
  };
}
