// Groups a calibration's measurements: by temperature, and into the points of a table.
import { groups, mean, rollups, sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { poolAdjacent } from "../../fitting/isotonic.js";
import type { Points } from "./choose.js";
import type { CalibrationMeasurement, CalibrationPoint } from "./probe.js";

/** A curve's readings may span this much, which is worth a few percent of pO2. */
export const MAX_DRIFT_CELSIUS = 2;
/** Readings that are closer than this are one bath's wandering. Whole degrees stay apart. */
const MIN_STEP_CELSIUS = 0.95;
/** In standard errors. Smaller steps would make the table's slope, and so the error bars, noisy. */
const CLEAR_STEP = 5;
/** Of the whole range. Scatter differs along a titration, and a short last step would set the slope beyond it. */
const MIN_STEP_SHARE = 1 / 50;

/** Curves at different temperatures meet the same tensions again; one titration does not. */
export const repeatsTension = (points: Points) =>
  groups(points, ({ po2MmHg }) => po2MmHg).some(([, [first, ...others]]) =>
    others.some((point) => point.temperatureCelsius !== first.temperatureCelsius),
  );

function meanCurveOf(points: Points) {
  const readings = points.flatMap((point) => point.temperatureCelsius ?? []);
  const temperatureCelsius = Number(mean(readings)?.toFixed(3));
  return {
    points: points.map((point) => ({
      ...point,
      temperatureCelsius: point.temperatureCelsius ?? temperatureCelsius,
    })),
    temperatureCelsius,
    fromCelsius: Math.min(...readings),
    toCelsius: Math.max(...readings),
  };
}

/** The points at each temperature, coldest first and in their own order. None if they state none. */
export function byTemperature(points: Points) {
  const all = points.flatMap((point) => point.temperatureCelsius ?? []).sort((a, b) => a - b);
  if (all.length === 0) return [];
  if (all[all.length - 1] - all[0] <= MAX_DRIFT_CELSIUS && !repeatsTension(points))
    return [meanCurveOf(points)];
  const lacking = points.find((point) => point.temperatureCelsius === undefined);
  if (lacking) {
    const fault = `Some points lack a temperature, as does one at ${lacking.po2MmHg} mmHg.`;
    throw new LumitauError("invalid-input", `${fault} Give one for every point, or for none.`);
  }
  const starts = all.filter((celsius, i) => !(celsius - all[i - 1] < MIN_STEP_CELSIUS));
  return starts.map((from, i) =>
    meanCurveOf(
      points.filter(({ temperatureCelsius: at = NaN }) => at >= from && !(at >= starts[i + 1])),
    ),
  );
}

/** One point for each pO2. */
export function averageRepeats(points: Points): (CalibrationPoint & { weight: number })[] {
  const weightOf = (point: CalibrationMeasurement) => (point.lifetimeSdSeconds ?? 1) ** -2;
  const average = (repeats: CalibrationMeasurement[]) => {
    const weight = sum(repeats, weightOf);
    const total = sum(repeats, (point) => weightOf(point) * point.lifetimeSeconds);
    return { po2MmHg: repeats[0].po2MmHg, lifetimeSeconds: total / weight, weight };
  };
  return rollups(points, average, ({ po2MmHg }) => po2MmHg).map(([, level]) => level);
}

/** Neighbours, averaged on the Stern-Volmer plot, where a probe is nearly straight. */
interface Pool {
  po2MmHg: number;
  rate: number;
  weight: number;
  count: number;
}

/** Pools neighbours until each rate is above the last by a margin. */
function poolRising(levels: readonly Pool[], scatter: number, minStep = 0): Pool[] {
  return poolAdjacent(levels, (last, next) => {
    const error = scatter * Math.sqrt(1 / last.count + 1 / next.count);
    if (Math.log(next.rate / last.rate) > Math.max(CLEAR_STEP * error, minStep)) return undefined;
    const weight = last.weight + next.weight;
    const share = next.weight / weight;
    return {
      po2MmHg: last.po2MmHg + share * (next.po2MmHg - last.po2MmHg),
      rate: last.rate + share * (next.rate - last.rate),
      weight,
      count: last.count + next.count,
    };
  });
}

/** Points whose lifetime falls as pO2 rises. Those that do so already are kept as they are. */
export function fallingPoints(levels: ReturnType<typeof averageRepeats>): CalibrationPoint[] {
  const singles = levels.map((level) => ({ ...level, rate: 1 / level.lifetimeSeconds, count: 1 }));
  const ordered = poolRising(singles, 0);
  if (ordered.length === levels.length) {
    return levels.map(({ po2MmHg, lifetimeSeconds }) => ({ po2MmHg, lifetimeSeconds }));
  }
  // What it takes to put them in order shows their scatter.
  const rates = ordered.flatMap(({ rate, count }) => Array<number>(count).fill(rate));
  const squares = sum(singles, ({ rate }, i) => Math.log(rate / rates[i]) ** 2);
  const scatter = Math.sqrt(squares / (levels.length - ordered.length));
  const span = Math.log(rates[rates.length - 1] / rates[0]);
  const pools = poolRising(singles, scatter, MIN_STEP_SHARE * span);
  return pools.map(({ po2MmHg, rate }) => ({ po2MmHg, lifetimeSeconds: 1 / rate }));
}
