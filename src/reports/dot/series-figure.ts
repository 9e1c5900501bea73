import type { Figure, PlotPanel, PlotSeries } from "../../figures/figure.js";
import { formatNumber } from "../../figures/format.js";
import { namedCourses, unmixCourses, type TimedCourse, type Unmix } from "./courses.js";

/** More error bars than this would hide the line. */
const MAX_BARS = 50;
const HAEMOGLOBINS = [
  { name: "HbO₂", value: "hbo", error: "hboSd", colour: "#d55e00" },
  { name: "Hb", value: "hbr", error: "hbrSd", colour: "#0072b2" },
] as const;
/** Apart from those of haemoglobin. */
const WAVELENGTH_COLOURS = ["#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#808080"];

export const layerName = (layer: number, count: number) =>
  count === 1 ? "" : layer === 0 ? "Top layer" : "Deep layer";

function thinned(errors: ArrayLike<number>): number[] {
  const stride = Math.ceil(errors.length / MAX_BARS);
  return Array.from(errors, (error, frame) => (frame % stride === 0 ? error : NaN));
}

/** A row for each layer, with its absorption and its haemoglobin. With no `pair`, it is the joint fit. */
export function courseFigure(
  all: readonly TimedCourse[],
  unmix: Unmix | undefined,
  name: string,
  pair = "",
): Figure {
  // A pair may be dead at one wavelength only.
  const own = all.map((each) => new Map(namedCourses(each)).get(pair));
  const haemoglobin = unmix && own.every((each) => each !== undefined) && unmixCourses(own, unmix);
  const isTimed = all.every(({ timesS }) => timesS.every(Number.isFinite));
  const xOf = ({ timesS, course }: TimedCourse) =>
    isTimed ? timesS : timesS.map((_, frame) => course.firstFrame + frame);
  const { joint, baseline } = all[0].course;
  const panels = joint.layers.flatMap((_, layer) => {
    const panel = (title: string, label: string, series: PlotSeries[]): PlotPanel => ({
      kind: "plot",
      title: [layerName(layer, joint.layers.length), title].filter(Boolean).join(": "),
      x: { label: isTimed ? "Time (s)" : "Acquisition" },
      y: { label },
      series,
    });
    const absorption = all.flatMap((each, index) => {
      if (!own[index]) return [];
      const { changePerMm, errorPerMm } = own[index].layers[layer];
      const named =
        each.wavelengthNm === undefined ? undefined : `${formatNumber(each.wavelengthNm)} nm`;
      const colour = WAVELENGTH_COLOURS[index % WAVELENGTH_COLOURS.length];
      return { x: xOf(each), y: changePerMm, error: thinned(errorPerMm), name: named, colour };
    });
    const frames = haemoglobin ? haemoglobin[layer] : [];
    const pigments = HAEMOGLOBINS.map(({ value, error, ...look }) => ({
      ...look,
      x: xOf(all[0]),
      y: frames.map((frame) => frame[value]),
      error: thinned(frames.map((frame) => frame[error])),
    }));
    return [
      panel("Absorption", "Change in μa (mm⁻¹)", absorption),
      ...(haemoglobin ? [panel("Haemoglobin", "Change (µM)", pigments)] : []),
    ];
  });
  return {
    title: `Changes from the baseline, acquisitions ${baseline.first} to ${baseline.last}`,
    subtitle: pair === "" ? name : `${name}, ${pair}`,
    panels,
    columns: haemoglobin ? 2 : 1,
    panelWidth: haemoglobin ? 420 : 640,
    panelHeight: 220,
  };
}
