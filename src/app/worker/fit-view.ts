import type { PlotPanel, Range } from "../../figures/figure.js";
import { fitPanel, type FrameAxis, type ShownFit } from "../../reports/oxygen/fit-figure.js";
import type { DecayOptions } from "../../lifetime/index.js";

export interface FitView {
  panel: PlotPanel;
  /** Of a decay: the times that were fitted, and the unit of the panel's axis. */
  fitted?: { seconds: Range; unit: string };
}

export function fitView(
  fit: ShownFit,
  axis: FrameAxis,
  among: readonly ShownFit[],
  {
    fitFromSeconds = NaN,
    fitToSeconds = NaN,
  }: Pick<DecayOptions, "fitFromSeconds" | "fitToSeconds"> = {},
): FitView {
  const { timeUnit: unit } = axis;
  return {
    panel: fitPanel(fit, axis, among),
    fitted: unit === undefined ? undefined : { seconds: [fitFromSeconds, fitToSeconds], unit },
  };
}
