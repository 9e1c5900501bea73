import { max, range } from "d3-array";
import { useMemo, useState } from "preact/hooks";
import { colourAt } from "../../figures/colour-maps.js";
import { timeLabel } from "../../reports/dot/fit-figures.js";
import { separationOf } from "../../reports/dot/geometry.js";
import type { PlotAxis, PlotPanel, PlotSeries } from "../../figures/figure.js";
import { Select } from "../controls/choice.js";
import { curveOf, timesOf } from "../tomography/measured-figure.js";
import { PanelView } from "../views/figure-view.js";
import { ResultPanel } from "../views/panel.js";
import type { PhantomView } from "../worker/phantom.js";

const FAINTEST = 1e-6;
/** Below this share of its peak, a curve is too faint for a ratio to mean much. */
const FAINTEST_COMPARED = 0.01;
/** The levels of the colour map that show on both themes. */
const LEVELS = [60, 215];

function changePercent(curve: Float64Array, plain: Float64Array, isScaled: boolean): Float64Array {
  const total = (values: Float64Array) => values.reduce((sum, value) => sum + value, 0);
  const [scale, floor] = [
    isScaled ? total(plain) / total(curve) : 1,
    FAINTEST_COMPARED * (max(plain) ?? 0),
  ];
  return curve.map((value, bin) =>
    plain[bin] > floor ? 100 * ((scale * value) / plain[bin] - 1) : NaN,
  );
}

/** One source's curves, and how the inclusions change them. Photon counts have lost their amplitude. */
export function PhantomCurves({ view, areCounts }: { view: PhantomView; areCounts: boolean }) {
  const { curves, plain, geometry } = view;
  const [chosen, choose] = useState("1");
  const sources = range(geometry.fibres?.sources.length ?? 0).map(
    (index) => [String(index + 1), `Source ${index + 1}`] as const,
  );
  const source = Math.min(Number(chosen), sources.length);
  const [signals, changes] = useMemo(() => {
    const pairs = [...curves.pairs.entries()].filter(([, pair]) => pair.source === source);
    pairs.sort(
      ([, a], [, b]) => separationOf(geometry.fibres, a) - separationOf(geometry.fibres, b),
    );
    const linesOf = (values: (index: number) => Float64Array) =>
      pairs.map(([index], rank): PlotSeries => ({
        x: timesOf(curves, geometry.units),
        y: values(index),
        colour: colourAt(
          "viridis",
          Math.round(LEVELS[0] + ((LEVELS[1] - LEVELS[0]) * rank) / Math.max(1, pairs.length - 1)),
        ),
        name: rank === 0 ? "Nearest detector" : rank === pairs.length - 1 ? "Farthest" : undefined,
      }));
    const plot = (y: PlotAxis, series: PlotSeries[]): PlotPanel => ({
      kind: "plot",
      x: { label: timeLabel(geometry.units) },
      y,
      series,
    });
    const lines = linesOf((index) => curveOf(curves, index));
    const peak = max(lines, ({ y }) => max(Array.from(y))) || 1;
    return [
      plot(
        { label: areCounts ? "Counts" : "Exitance", log: true, range: [FAINTEST * peak, 2 * peak] },
        lines,
      ),
      plot(
        { label: "Change (%)" },
        linesOf((index) => changePercent(curveOf(curves, index), curveOf(plain, index), areCounts)),
      ),
    ];
  }, [view, source]);
  return (
    <>
      <ResultPanel
        title="Curves"
        aside={<Select label="Source" value={String(source)} choices={sources} onChange={choose} />}
      >
        <PanelView label="The source's curves" panel={signals} />
      </ResultPanel>
      <ResultPanel
        title={areCounts ? "Change of shape by the inclusions" : "Change by the inclusions"}
      >
        <PanelView label="Each curve against that without inclusions" panel={changes} />
      </ResultPanel>
    </>
  );
}
