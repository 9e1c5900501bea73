import { max } from "d3-array";
import { useMemo } from "preact/hooks";
import { formatNumber } from "../../figures/format.js";
import { positionOf } from "../../jobs/oxygen/geometry.js";
import type { Row } from "../../jobs/oxygen/regions-table.js";
import { Panel } from "../views/panel.js";
import { Picture } from "../views/picture.js";
import { Plot, seriesColour, type Line } from "../views/plot.js";
import type { InspectedPixel, OxygenView } from "../worker/oxygen.js";
import { PHASOR_RANGES } from "./phasor-ranges.js";
import { titleOf } from "./regions-panel.js";
import { estimateOf, formatEstimate, shownAs, type ChosenUnits } from "./units.js";

const MOST_LINES = 6;

interface PlotsProps {
  view: OxygenView;
  units: ChosenUnits;
}

const subjectOf = ({ region }: OxygenView) => <span>{region?.name ?? "Whole field"}</span>;

export function Histogram({ view, units }: PlotsProps) {
  const { histograms, maps, range } = view;
  const { label, factor } = shownAs(view.layer, units, view);
  const [low, high] = range.map((end) => end * factor);
  const lines = useMemo(
    () =>
      histograms.map((counts, side): Line => ({
        x: counts.map((_, bin) => low + ((bin + 0.5) * (high - low)) / counts.length),
        y: counts,
        colour: seriesColour(side),
        ...(maps.length > 1 ? { name: maps[side].smoothing.method } : { style: "bars" }),
      })),
    [view, factor],
  );
  const tallest = max(histograms.flat()) || 1;
  return (
    <Panel title="Histogram" aside={subjectOf(view)}>
      <Plot
        label={`Histogram of ${label}`}
        x={{ label, range: [low, high] }}
        y={{ label: "Pixels", range: [0, 1.05 * tallest] }}
        lines={lines}
      />
    </Panel>
  );
}

function PixelPlot({ pixel }: { pixel: InspectedPixel }) {
  const { positions, values, curve, noiseSd, isDecay } = pixel;
  const inNanoseconds = isDecay && positions[positions.length - 1] < 1e-6;
  const [label, factor] = !isDecay
    ? ["Phase (°)", 1]
    : inNanoseconds
      ? ["Time (ns)", 1e9]
      : ["Time (µs)", 1e6];
  const lines = useMemo((): Line[] => {
    const order = [...positions.keys()].sort((a, b) => positions[a] - positions[b]);
    return [
      { x: curve.positions.map((at) => at * factor), y: curve.values, colour: seriesColour(1) },
      {
        x: order.map((frame) => positions[frame] * factor),
        y: order.map((frame) => values[frame]),
        error: values.map(() => noiseSd),
        colour: seriesColour(0),
        style: "points",
      },
    ];
  }, [pixel]);
  return (
    <Plot
      label="The pixel's frames and their fit"
      x={{ label }}
      y={{ label: "Counts" }}
      lines={lines}
    />
  );
}

export function PixelPanel({ view, units }: PlotsProps) {
  const { pixel } = view;
  if (!pixel)
    return (
      <Panel title="Pixel">
        <p class="remark">Click the map to see a pixel's frames and their fit.</p>
      </Panel>
    );
  const shown = shownAs(view.quantity, units, view);
  const estimate = Number.isFinite(pixel.estimate[0])
    ? `${formatEstimate(pixel.estimate, shown)} ${shown.unit}`
    : "no estimate";
  const method = view.maps.length > 1 ? ` (${view.maps[0].smoothing.method})` : "";
  return (
    <Panel
      title={`Pixel (${pixel.column}, ${pixel.row})`}
      aside={<b title="The map's value ± its standard deviation">{estimate + method}</b>}
    >
      <PixelPlot pixel={pixel} />
    </Panel>
  );
}

const PHASOR_SCALE = 200;

export function Phasor({ view }: { view: OxygenView }) {
  if (!view.phasor) return null;
  const { g, s } = PHASOR_RANGES;
  const [x, y] = [
    (at: number) => PHASOR_SCALE * (at - g[0]),
    (at: number) => PHASOR_SCALE * (s[1] - at),
  ];
  const { phaseDegrees = NaN, modulation = NaN } =
    view.rows.find(({ name }) => name === view.region?.name) ?? view.field;
  const [meanG, meanS] = [Math.cos, Math.sin].map(
    (part) => modulation * part((phaseDegrees * Math.PI) / 180),
  );
  return (
    <Panel
      title="Phasor"
      aside={
        <span>
          G {formatNumber(meanG, 3)}, S {formatNumber(meanS, 3)}
        </span>
      }
    >
      <div class="phasor" role="img" aria-label="Phasor plot">
        <Picture picture={view.phasor} />
        <svg class="axes" viewBox={`0 0 ${x(g[1])} ${y(s[0])}`}>
          <path
            d={`M${x(0)} ${y(s[1])}V${y(0)}H${x(g[1])}M${x(0)} ${y(0)}A1 1 0 0 1 ${x(1)} ${y(0)}`}
          />
          {[0, 0.5, 1].map((at) => (
            <text x={x(at)} y={y(0) + 14} text-anchor="middle">
              {at}
            </text>
          ))}
          <text x={x(0) - 5} y={y(0.5) + 4} text-anchor="end">
            0.5
          </text>
          <text x={x(0) - 5} y={y(s[1]) + 10} text-anchor="end">
            S
          </text>
          <text x={x(g[1])} y={y(0) + 14} text-anchor="end">
            G
          </text>
          {Number.isFinite(meanG) && <circle class="mean" cx={x(meanG)} cy={y(meanS)} r="3" />}
        </svg>
      </div>
    </Panel>
  );
}

export function CoursePlot({ view, units, byPoint }: PlotsProps & { byPoint: readonly Row[][] }) {
  const { quantity, pointAxis: axis, region } = view;
  const { label, factor } = shownAs(quantity, units, view);
  const lines = useMemo(() => {
    const all = (byPoint.find((rows) => rows.length > 0) ?? []).filter(
      ({ kind }) => kind !== "difference",
    );
    const shown = all.filter(({ name }, index) => index < MOST_LINES || name === region?.name);
    return shown.map((row, index): Line => {
      const estimates = byPoint.map((rows) =>
        estimateOf(quantity, rows.find(({ name }) => name === row.name) ?? {}),
      );
      return {
        x: byPoint.map((_, point) => (axis ? positionOf(axis, point) : point + 1)),
        y: estimates.map(([value]) => value * factor),
        error: estimates.map(([, error]) => error * factor),
        name: titleOf(row),
        colour: seriesColour(index),
        style: "line-points",
      };
    });
  }, [byPoint, factor, region?.name, String(axis?.spacing)]);
  return (
    <Plot
      label={`Course of ${label}`}
      x={{ label: axis ? `${axis.label} (${axis.unit})` : "Point" }}
      y={{ label }}
      lines={lines}
    />
  );
}
