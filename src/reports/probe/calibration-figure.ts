import { extent, range } from "d3-array";
import type { Figure, PlotPanel, PlotSeries } from "../../figures/index.js";
import type { CalibrationFit, ProbeFit, ProbeResidual } from "../../lifetime/probes/fit.js";
import { describeProbe, oxygenFromLifetime } from "../../lifetime/probes/index.js";
import { inCelsius } from "../../lifetime/probes/probe.js";

const CURVE_STEPS = 200;

export const temperatureLabel = ({ probe }: CalibrationFit) =>
  "temperatureCelsius" in probe ? inCelsius(probe.temperatureCelsius ?? NaN) : "";

function measured(
  { residuals }: CalibrationFit,
  valueOf: (point: ProbeResidual) => number,
): PlotSeries {
  return { x: residuals.map(({ po2MmHg }) => po2MmHg), y: residuals.map(valueOf), style: "points" };
}

function fitted(
  { probe, residuals }: CalibrationFit,
  show: (seconds: number) => number,
): PlotSeries {
  const [shortest = 0, longest = 0] = extent(residuals, (point) => point.fittedLifetimeSeconds);
  const lifetimes = range(CURVE_STEPS + 1).map(
    (i) => shortest * (longest / shortest) ** (i / CURVE_STEPS),
  );
  return {
    x: lifetimes.map((seconds) => oxygenFromLifetime(seconds, probe)),
    y: lifetimes.map(show),
  };
}

/** The calibration, its Stern-Volmer plot and its residuals, with a colour for each temperature. */
export function calibrationFigure(whole: ProbeFit, title: string): Figure {
  const { temperatures } = whole;
  const fits = temperatures ?? [whole];
  const x = { label: "pO₂ (mmHg)" };
  const plot = (title: string, label: string, show: (seconds: number) => number): PlotPanel => ({
    kind: "plot",
    title,
    x,
    y: { label },
    series: fits.flatMap((fit, colour) => [
      { ...fitted(fit, show), ...(temperatures ? { colour } : { name: "Fitted", colour: 1 }) },
      {
        ...measured(fit, (point) => show(point.lifetimeSeconds)),
        name: temperatures ? temperatureLabel(fit) : "Measured",
        colour,
      },
    ]),
  });
  const [lowest = 0, highest = 0] = extent(whole.residuals, ({ po2MmHg }) => po2MmHg);
  return {
    title,
    subtitle: describeProbe(whole.probe),
    panels: [
      plot("Calibration", "Lifetime (µs)", (seconds) => seconds * 1e6),
      plot("Stern-Volmer plot", "1 / lifetime (1/ms)", (seconds) => 1e-3 / seconds),
      {
        kind: "plot",
        title: "Residuals",
        x,
        y: { label: "Read less known pO₂ (mmHg)" },
        series: [
          {
            x: [lowest, highest],
            y: [0, 0],
            style: "dashed",
            colour: temperatures ? "#a9aeb5" : 1,
          },
          ...fits.map((fit, colour) => ({ ...measured(fit, (point) => point.errorMmHg), colour })),
        ],
      },
    ],
  };
}
