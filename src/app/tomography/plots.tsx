import { max } from "d3-array";
import { useMemo, useState } from "preact/hooks";
import type { Range } from "../../figures/figure.js";
import { formatNumber } from "../../figures/format.js";
import { distance, printed, type MapGeometry } from "../../jobs/dot/geometry.js";
import type { RatedPair } from "../../jobs/dot/pairs.js";
import { pairName, type Curves, type Pair } from "../../tomography/curves/types.js";
import type { Step } from "../../tomography/image/results.js";
import { timeUnitNs } from "../../tomography/setup/units.js";
import { Select } from "../controls/choice.js";
import { Panel } from "../views/panel.js";
import { Plot, seriesColour, type Line } from "../views/plot.js";
import type { CurvesView } from "../worker/tomography.js";

/** The share of the peak down to which curves are shown. */
const FAINTEST = 1e-4;
const QUIET = "var(--faint)";

export function separationOf({ fibres }: MapGeometry, { source, detector }: Pair): number {
  const [from, to] = [fibres?.sources.at(source - 1), fibres?.detectors.at(detector - 1)];
  return from && to ? distance(from, to) : NaN;
}

export const timeLabel = ({ units }: MapGeometry) => `Time (${printed(units.time)})`;

export const timesOf = (timesNs: Float64Array, geometry: MapGeometry) =>
  timesNs.map((ns) => ns / timeUnitNs(geometry));

export function curveOf({ values, timesNs: { length } }: Curves, index: number): Float64Array {
  return values.subarray(index * length, (index + 1) * length);
}

/** Most of a recording may be empty, so this spans the pulse: around the peak, down to a hundredth. */
function pulseSpan(times: Float64Array, values: Float64Array, peak: number): Range {
  const at = values.indexOf(peak);
  const first = values.findLastIndex((value, bin) => bin < at && value < peak / 100);
  const last = values.findIndex((value, bin) => bin > at && value < peak / 100);
  const [from, to] = [times[Math.max(first, 0)], times.at(last) ?? NaN];
  return [
    Math.max(times[0], from - 0.25 * (to - from)),
    Math.min(times[times.length - 1], to + 0.6 * (to - from)),
  ];
}

function curveLines(view: CurvesView, name: string, fit?: RatedPair): Line[] {
  const {
    curves,
    reference,
    medium: { geometry },
  } = view;
  if (fit) {
    const x = timesOf(fit.timesNs, geometry);
    const only = (isUsed: boolean) =>
      fit.measured.map((value, gate) =>
        Number.isFinite(fit.residuals[gate]) === isUsed ? value : NaN,
      );
    return [
      { x, y: fit.fitted, name: "Model", colour: seriesColour(1) },
      { x, y: only(true), name: "Measured", colour: seriesColour(0), style: "points" },
      { x, y: only(false), name: "Not fitted", colour: QUIET, style: "points" },
    ];
  }
  const lineOf = (all: Curves | undefined, title: string, colour: string): Line[] => {
    const index = all?.pairs.findIndex((pair) => pairName(pair) === name) ?? -1;
    return all && index >= 0
      ? [{ x: timesOf(all.timesNs, geometry), y: curveOf(all, index), name: title, colour }]
      : [];
  };
  return [...lineOf(reference, "Reference", QUIET), ...lineOf(curves, "Measured", seriesColour(0))];
}

export function CurvePanel({ view, fits }: { view: CurvesView; fits?: readonly RatedPair[] }) {
  const {
    curves,
    medium: { geometry },
  } = view;
  const [chosen, choose] = useState<string>();
  const index = Math.max(
    0,
    curves.pairs.findIndex((pair) => pairName(pair) === chosen),
  );
  const name = pairName(curves.pairs[index]);
  const lines = useMemo(
    () =>
      curveLines(
        view,
        name,
        fits?.find((fit) => fit.name === name),
      ),
    [view, name, fits],
  );
  const choices = useMemo(
    () =>
      curves.pairs.map((pair) => {
        const apart = `${formatNumber(separationOf(geometry, pair), 3)} ${printed(geometry.units.length)}`;
        return [pairName(pair), `${pairName(pair)}, ${apart}`] as const;
      }),
    [view],
  );
  const values = curveOf(curves, index);
  const peak = max(values) ?? 0;
  const ranges =
    peak > 0
      ? {
          x: pulseSpan(timesOf(curves.timesNs, geometry), values, peak),
          y: [FAINTEST * peak, 2 * peak] as const,
        }
      : undefined;
  return (
    <Panel
      title="Curves"
      aside={<Select label="Pair" value={name} choices={choices} onChange={choose} />}
    >
      <Plot
        label={`The curve of ${name}`}
        x={{ label: timeLabel(geometry), range: ranges?.x }}
        y={{ label: "Signal", log: true, range: ranges?.y }}
        lines={lines}
      />
    </Panel>
  );
}

export function Convergence({ history }: { history: readonly Step[] }) {
  const lines = useMemo((): Line[] => {
    const x = history.map(({ iteration }) => iteration);
    return [{ x, y: history.map(({ objective }) => objective), colour: seriesColour(0) }];
  }, [history]);
  return (
    <Panel title="Convergence" aside={<span>Step {history.at(-1)?.iteration}</span>}>
      <Plot
        label="The objective at each step"
        x={{ label: "Step", range: [0, Math.max(10, history.length - 1)] }}
        y={{ label: "Objective", log: true }}
        lines={lines}
      />
    </Panel>
  );
}

export function Residuals({
  pairs,
  geometry,
}: {
  pairs: readonly (Pair & { misfit: number })[];
  geometry: MapGeometry;
}) {
  const sorted = useMemo(
    () => pairs.toSorted((a, b) => separationOf(geometry, a) - separationOf(geometry, b)),
    [pairs],
  );
  const lines = useMemo(
    (): Line[] => [
      {
        x: sorted.map((_, rank) => rank + 1),
        y: sorted.map(({ misfit }) => misfit),
        colour: seriesColour(0),
        style: "points",
      },
    ],
    [sorted],
  );
  const worst = sorted.reduce((found, pair) => (pair.misfit > found.misfit ? pair : found));
  return (
    <Panel title="Residuals" aside={<span>Worst: {pairName(worst)}</span>}>
      <Plot
        label="Each pair's residual"
        x={{ label: "Pairs, nearest first" }}
        y={{ label: "RMS (σ)", range: [0, 1.15 * Math.max(1, worst.misfit)] }}
        lines={lines}
      />
    </Panel>
  );
}
