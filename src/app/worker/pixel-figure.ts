import type { PlotPanel } from "../../figures/figure.js";
import { phaseAxis, timeAxis } from "../../reports/oxygen/fit-figure.js";
import type { PixelView } from "../../lifetime/index.js";

/** More error bars would hide the dots. */
const MAX_FRAMES_WITH_BARS = 40;

/** One pixel's frames, and the curve of its own fit. */
export function pixelPanel(
  { positions, values, curve, noiseSd }: PixelView,
  isDecay: boolean,
): PlotPanel {
  const axis = (isDecay ? timeAxis : phaseAxis)([...positions, ...curve.positions]);
  const [frames, fine] = [
    axis.positions.slice(0, positions.length),
    axis.positions.slice(positions.length),
  ];
  const error = values.length > MAX_FRAMES_WITH_BARS ? undefined : values.map(() => noiseSd);
  return {
    kind: "plot",
    x: { label: axis.label },
    y: { label: "Counts" },
    series: [
      { x: frames, y: values, error, style: "points" },
      { x: fine, y: curve.values },
    ],
  };
}
