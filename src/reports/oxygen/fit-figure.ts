// Measured frames or bins with their fit, above the residuals.
import { extent, max, mean, range, sum, tickStep } from "d3-array";
import type { PlotAxis, Figure, PlotPanel, PlotSeries } from "../../figures/figure.js";
import { formatNumber } from "../../figures/format.js";
import { fitScale } from "../../figures/panels/scale.js";
import { displayOf, toMicroseconds } from "./quantity.js";

/** More dots than this would only hide each other, and any trend in the residuals. */
const MAX_DOTS = 256;
/** A log axis suits a decay that falls by this factor, unless it would hide more than this share of the dots. */
const LOG_AXIS = { minFall: 5, maxHiddenShare: 0.2 };
/** The residuals' axis reaches at least this far, so that noise looks like noise. */
const MIN_RESIDUAL_SDS = 2.7;
const COLOURS = { data: 0, fit: 1, leftOut: "#a9aeb5" };

/** One fit, with a value for each frame. `fitted` is NaN where a frame was left out. */
export interface ShownFit {
  name: string;
  values: ArrayLike<number>;
  fitted: ArrayLike<number>;
  sds: ArrayLike<number>;
  reducedChi2: number;
}

/** Where the frames lie. */
export interface FrameAxis {
  label: string;
  positions: readonly number[];
  /** Of a decay's times. Phases have none. */
  timeUnit?: string;
}

interface Dot {
  position: number;
  value: number;
  fitted: number;
  /** In standard deviations. */
  residual: number;
}

export function phaseAxis(degrees: readonly number[]): FrameAxis {
  return { label: "Phase (degrees)", positions: degrees };
}

export function timeAxis(seconds: readonly number[]): FrameAxis {
  const microseconds = seconds.map(toMicroseconds);
  const { unit, unitFactor } = displayOf("lifetime", max(microseconds) ?? 1);
  const positions = microseconds.map((time) => time * unitFactor);
  return { label: `Time (${unit})`, positions, timeUnit: unit };
}

/** A counter's record may end in many times more empty bins than it has live ones. */
function liveFrames(fits: readonly ShownFit[], { positions }: FrameAxis): number[] {
  const frames = range(positions.length).sort((a, b) => positions[a] - positions[b]);
  const isLive = (frame: number) =>
    fits.some(({ values, fitted }) => values[frame] || !Number.isNaN(fitted[frame]));
  return frames.slice(0, Math.ceil(1.05 * (frames.findLastIndex(isLive) + 1)));
}

const framesPerDot = (frames: readonly number[]) => Math.ceil(frames.length / MAX_DOTS);

/** Averages neighbouring frames, but never a fitted one with one that was left out. */
function dotsOf(
  { values, fitted, sds }: ShownFit,
  { positions }: FrameAxis,
  live: readonly number[],
): Dot[] {
  const measured = live.filter((frame) => Number.isFinite(values[frame]));
  const isLeftOut = (frame: number) => Number.isNaN(fitted[frame]);
  const groups: number[][] = [];
  for (const frame of measured) {
    const last = groups.at(-1);
    const fits = last && last.length < framesPerDot(live);
    if (fits && isLeftOut(last[0]) === isLeftOut(frame)) last.push(frame);
    else groups.push([frame]);
  }
  return groups.map((frames) => {
    const meanOf = (all: ArrayLike<number>) => mean(frames, (frame) => all[frame]) ?? NaN;
    const sd = Math.sqrt(sum(frames, (frame) => sds[frame] ** 2)) / frames.length;
    const [value, level] = [meanOf(values), meanOf(fitted)];
    const residual = sd > 0 ? (value - level) / sd : NaN;
    return { position: meanOf(positions), value, fitted: level, residual };
  });
}

function countsAxis(used: readonly Dot[], dots: readonly Dot[], isTime: boolean): PlotAxis {
  const shown = used.filter(({ value }) => value > 0);
  const [low = NaN, high = NaN] = extent(shown, ({ value }) => value);
  const hidesFew = shown.length >= (1 - LOG_AXIS.maxHiddenShare) * used.length;
  if (!(isTime && hidesFew && high > LOG_AXIS.minFall * low)) return { label: "Counts" };
  // Nearly empty bins that were left out must not squeeze the decay.
  const lowest = Math.min(...dots.map(({ value }) => (value > low / 10 ? value : low)));
  const highest = max(dots, ({ value }) => value) ?? high;
  return { label: "Counts", log: true, range: [lowest / 1.5, highest * 1.5] };
}

/** It is even about 0, and reaches a labelled tick. */
function residualAxis(used: readonly Dot[]): PlotAxis {
  const largest = max(used, ({ residual }) => Math.abs(residual)) ?? 0;
  const needed = 1.1 * Math.max(MIN_RESIDUAL_SDS, largest);
  const reach = Math.max(needed, 1.1 * tickStep(-needed, needed, 2));
  return { label: "Residual (SD)", range: [-reach, reach] };
}

/** One fit, on an axis that also holds the frames of those that it is shown `among`. */
export function fitPanel(fit: ShownFit, axis: FrameAxis, among: readonly ShownFit[]): PlotPanel {
  const live = liveFrames(among, axis);
  const dots = dotsOf(fit, axis, live);
  const used = dots.filter(({ fitted }) => !Number.isNaN(fitted));
  const x = dots.map(({ position }) => position);
  // Each series has every position, so that all get dots of one size.
  const series = (valueOf: (dot: Dot) => number, look: Partial<PlotSeries>): PlotSeries => ({
    x,
    y: dots.map(valueOf),
    style: "points",
    ...look,
  });
  const ifFitted = (wanted: boolean) => (dot: Dot) =>
    Number.isNaN(dot.fitted) === wanted ? NaN : dot.value;
  const misfit = fit.reducedChi2 >= 0 ? `, χ² ${formatNumber(fit.reducedChi2, 3)}` : "";
  return {
    kind: "plot",
    title: fit.name + misfit,
    x: fitScale({ label: axis.label }, [
      axis.positions[live[0]],
      axis.positions[live[live.length - 1]],
    ]),
    y: countsAxis(used, dots, axis.timeUnit !== undefined),
    series: [
      series(ifFitted(false), { colour: COLOURS.leftOut }),
      series(ifFitted(true), { colour: COLOURS.data }),
      series(({ fitted }) => fitted, { style: "line", colour: COLOURS.fit }),
    ],
    strip: {
      y: residualAxis(used),
      series: [
        series(({ fitted }) => (Number.isNaN(fitted) ? NaN : 0), {
          style: "line",
          colour: COLOURS.fit,
        }),
        series(({ residual }) => residual, { colour: COLOURS.data }),
      ],
    },
  };
}

function captionOf({ timeUnit }: FrameAxis, perDot: number): string {
  const frames = timeUnit ? "bins" : "frames";
  return [
    `The line joins the fitted values. Grey dots, and gaps, are ${frames} that were left out.`,
    perDot > 1 && `Each dot is the mean of up to ${perDot} ${frames}.`,
    "Residuals are measured less fitted, in standard deviations of the noise.",
    "If the model holds, they scatter within about ±2 with no trend, and the reduced χ² in the title is near 1.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** A panel for each fit, and how to read them. */
export function fitFigure(
  fits: readonly ShownFit[],
  axis: FrameAxis,
): { figure: Figure; caption: string } {
  const live = liveFrames(fits, axis);
  const columns = fits.length === 4 ? 2 : Math.min(fits.length, 3);
  const panels = fits.map((fit) => fitPanel(fit, axis, fits));
  const size = { panelWidth: [560, 340, 220][columns - 1], panelHeight: columns === 1 ? 220 : 160 };
  return { figure: { panels, columns, ...size }, caption: captionOf(axis, framesPerDot(live)) };
}
