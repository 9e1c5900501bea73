// Weights that turn a decay into a phasor, and the table that turns its phase back into a lifetime.
import { mean, range } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import {
  Basis,
  dot,
  varianceOfSum,
  type OrthogonalColumn,
  type Values,
} from "../../fitting/linear.js";
import type { CubicPiece } from "../../wasm/conversion.js";
import { hermiteCurve, type Knot } from "../curve.js";
import { backgroundShapes, decayShape, resolvableRates, type Timing } from "./timing.js";

/** Rows with a weight for each gate. All give 0 for a background, and have the same variance. */
export interface GateWeights {
  /** Measures the amplitude of a decay at the field's rate. */
  along: number[];
  /** Gives 0 for that decay, and more for a longer one. */
  across: number[];
  /** Give 0 for any decay near it. */
  noise: number[][];
}

/** A decay's shape, the part of it that no background explains, and the ways in which others differ. */
export interface Directions {
  basis: Basis;
  shape: Values;
  along: OrthogonalColumn;
  across: readonly OrthogonalColumn[];
}

interface NoiseRows {
  /** Shapes that take up what pixels of other lifetimes would leak. */
  guards: readonly Values[];
  /** The gates beyond those that the basis needs. */
  spare: number;
  wanted: number;
}

/** `across` with its signs scrambled, so that it draws on the same gates, whatever their noise. */
function noiseFilters({ basis, across: [{ shape }] }: Directions, rows: NoiseRows): Values[] {
  const guards = rows.guards.slice(0, Math.max(rows.spare - 1, 0));
  for (const guard of guards) basis.add(guard);
  const count = Math.min(rows.wanted, rows.spare - guards.length);
  const filters: Values[] = [];
  for (let wave = 0; wave < shape.length && filters.length < count; wave++) {
    const sign = (k: number) => (-1) ** k * Math.cos((Math.PI * wave * (k + 0.5)) / shape.length);
    const component = basis.add(shape.map((value, k) => value * sign(k)));
    if (component) filters.push(component.filter);
  }
  return filters;
}

/** The directions' filters and rows of noise, all of one variance if the gates have these. */
export function scaledWeights(directions: Directions, rows: NoiseRows, variances: Values) {
  const { shape, along, across } = directions;
  const sdOf = (filter: Values) => Math.sqrt(varianceOfSum(filter, variances));
  // This makes the phasor's length the decay's mean height in counts.
  const sd = (sdOf(along.filter) * (mean(shape) ?? 0)) / dot(along.filter, shape);
  const scaled = (filter: Values) => {
    const scale = sd / sdOf(filter);
    return Array.from(filter, (weight) => weight * scale);
  };
  return {
    along: scaled(along.filter),
    across: across.map(({ filter }) => scaled(filter)),
    noise: noiseFilters(directions, rows).map(scaled),
  };
}

/** The decay and its change with lifetime, beyond what the background explains. */
export function decayBasis(timing: Timing, rate: number, variances?: Values) {
  const basis = new Basis(backgroundShapes(timing), variances);
  const shape = decayShape(timing, rate);
  const [along, across] = [basis.add(shape), basis.add(decayShape(timing, rate, 1))];
  return along && across && { basis, shape, along, across };
}

/** The weights of the fit at `rate` that takes the gates to have the `assumed` variances. */
export function designWeights(
  timing: Timing,
  rate: number,
  { assumed, actual }: Record<"assumed" | "actual", Values>,
  noiseRows: number,
): GateWeights {
  const parts = decayBasis(timing, rate, assumed);
  if (!parts) {
    const gates = words`${option("decay.gateTimesSeconds")} and ${option("decay.gateWidthSeconds")}`;
    const fault = words`These gates cannot tell one lifetime from another. Check ${gates}.`;
    throw new LumitauError("invalid-input", fault);
  }
  const guards = range(2, 6).map((order) => decayShape(timing, rate, order));
  const spare = timing.gates.length - parts.basis.components.length;
  const directions = { ...parts, across: [parts.across] };
  const rows = scaledWeights(directions, { guards, spare, wanted: noiseRows }, actual);
  return { ...rows, across: rows.across[0] };
}

/** Knots closer than this would merge in the kernel's 32-bit numbers. */
const MIN_STEP = 1e-5;

/** The exact decay rate in 1/µs, over the ratio of `across` to `along`. */
export function responseCurve(
  timing: Timing,
  { along, across }: GateWeights,
  fieldRate: number,
): CubicPiece[] {
  const knotAt = (rate: number): Knot => {
    const [shape, change] = [decayShape(timing, rate), decayShape(timing, rate, 1)];
    const size = dot(along, shape);
    const x = size > 0 ? dot(across, shape) / size : NaN;
    const byLogLifetime = (dot(across, change) - x * dot(along, change)) / size;
    return { x, y: rate / 1e6, slope: -rate / 1e6 / byLogLifetime };
  };
  // The ratio always falls with the rate for gates of one width. For others, keep the part that does.
  const branch = (rates: number[], direction: number) => {
    const knots = [knotAt(fieldRate)];
    for (const knot of rates.map(knotAt)) {
      if (!(knot.slope < 0 && direction * (knot.x - knots[knots.length - 1].x) > MIN_STEP)) break;
      knots.push(knot);
    }
    return knots;
  };
  const { slowest, fastest } = resolvableRates(timing);
  const rates = range(Math.log(slowest), Math.log(fastest) + 0.1, 0.1).map(Math.exp);
  const faster = branch(
    rates.filter((rate) => rate > 1.03 * fieldRate),
    -1,
  );
  const slower = branch(rates.filter((rate) => rate < fieldRate / 1.03).toReversed(), 1);
  return hermiteCurve([...faster.toReversed(), ...slower.slice(1)]);
}
