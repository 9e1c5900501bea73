import type { Doubles } from "../../wasm/arena.js";
import type { Stencil } from "../../wasm/stencil.js";
import type { Recorder } from "../../workers/recorder.js";
import type { Batch } from "./batches.js";
import type { TimeBasis } from "./solver.js";

/** What a scheme needs to know of a medium's operator A. Rates are per mm that light travels. */
export interface OperatorSpectrum {
  /** Bounds on its eigenvalues. */
  lowest: number;
  highest: number;
  /** Means over the domain. */
  meanMua: number;
  meanDiffusionMm: number;
}

/** One batch's work, which is recorded now and run later, perhaps on another thread. */
export interface Piece {
  recorder: Recorder;
  stencil: Stencil;
  batch: Batch;
}

/** A way through time for one medium. */
export interface Scheme {
  basis: TimeBasis;
  /** Its stencil is `scale · A + shift · I`. */
  scale: number;
  shift: number;
  /** About how many sweeps a forward run takes. */
  sweeps: number;
  /** Adds the batch's readings to `traces`. What it returns is called once the piece has run. */
  forward(piece: Piece, traces: Doubles): () => void;
  /** Adds to the `sums` that `differentiateOperator` takes. */
  adjoint(piece: Piece, byTrace: Doubles, sums: Doubles): () => void;
}
