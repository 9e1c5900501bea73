// The column of results.
import { greatest } from "d3-array";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Panel } from "../../figures/figure.js";
import { formatNumber, formatWithError } from "../../figures/format.js";
import {
  convergenceFigure,
  curvePanel,
  misfitPanel,
  pairTitle,
} from "../../reports/dot/fit-figures.js";
import { perLength, type Units } from "../../reports/dot/geometry.js";
import { coefficientLabel } from "../../reports/dot/image-figures.js";
import type { Headline } from "../../commands/dot/record.js";
import { pairName } from "../../tomography/curves/types.js";
import type { Step } from "../../tomography/image/results.js";
import { Select } from "../controls/choice.js";
import { PanelView } from "../views/figure-view.js";
import { ResultPanel } from "../views/panel.js";
import type {
  FitSolution,
  ImageSolution,
  MeasuredCurves,
  NamedBulk,
  Unfinished,
} from "../worker/tomography.js";
import { measuredPanel } from "./measured-figure.js";

const TITLES = { bulk: "Bulk fit", layers: "Layers", regions: "Regions", image: "Baseline" };

export function KeyFigures({ figures }: { figures: readonly Headline[] }) {
  return (
    <dl class="key-figures">
      {figures.map(({ label, value }) => (
        <div>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function PartsTable({ parts, units }: { parts: readonly NamedBulk[]; units: Units }) {
  return (
    <table class="values">
      <thead>
        <tr>
          <th>Name</th>
          <th>{coefficientLabel("mua", units)}</th>
          <th>{coefficientLabel("musp", units)}</th>
        </tr>
      </thead>
      <tbody>
        {parts.map(({ name, mua, muaSd, musp, muspSd }) => (
          <tr>
            <th scope="row">{name}</th>
            <td>{formatWithError(mua, muaSd)}</td>
            <td>{formatWithError(musp, muspSd)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface ValuesProps {
  solution: FitSolution | ImageSolution;
  /** Takes the place of the usual one. */
  title?: string;
  children?: ComponentChildren;
}

export function ValuesPanel({ solution, title, children }: ValuesProps) {
  const { kind, units, bulk, parts, pairs, misfit } = solution;
  const figures = (["mua", "musp"] as const).map((name) => ({
    label: coefficientLabel(name, units),
    value: formatWithError(bulk[name], bulk[`${name}Error`]),
  }));
  const count = pairs.length === 1 ? "1 pair" : `${pairs.length} pairs`;
  const table = <PartsTable parts={parts} units={units} />;
  return (
    <>
      <ResultPanel
        title={title ?? TITLES[kind]}
        aside={
          <span>
            {count}, reduced χ² {formatNumber(misfit.reducedChiSquare, 3)}
          </span>
        }
      >
        {kind === "layers" || kind === "regions" ? table : <KeyFigures figures={figures} />}
        {children}
      </ResultPanel>
      {kind === "image" && parts.length > 0 && (
        <ResultPanel title="Regions" aside={<span>Mean ± spread, not an error bar</span>}>
          {table}
        </ResultPanel>
      )}
    </>
  );
}

interface PairPanelProps {
  pairs: readonly { name: string; distance: number }[];
  units: Units;
  panelOf: (index: number) => Panel;
  remarkOn?: (name: string) => string | undefined;
}

function PairPanel({ pairs, units, panelOf, remarkOn }: PairPanelProps) {
  const [chosen, choose] = useState<string>();
  const index = Math.max(
    0,
    pairs.findIndex(({ name }) => name === chosen),
  );
  const { name } = pairs[index];
  const panel = useMemo(() => panelOf(index), [pairs, index]);
  const choices = useMemo(
    () => pairs.map((pair) => [pair.name, pairTitle(pair, units)] as const),
    [pairs],
  );
  const remark = remarkOn?.(name);
  return (
    <ResultPanel
      title="Curves"
      aside={<Select label="Pair" value={name} choices={choices} onChange={choose} />}
    >
      <PanelView panel={panel} label={`The curve of ${name}`} />
      {remark && <p class="remark">{remark}</p>}
    </ResultPanel>
  );
}

export function MeasuredPair({ measured }: { measured: MeasuredCurves }) {
  const { curves, distances, units } = measured;
  const pairs = useMemo(
    () => curves.pairs.map((pair, index) => ({ name: pairName(pair), distance: distances[index] })),
    [measured],
  );
  return <PairPanel {...{ pairs, units }} panelOf={(index) => measuredPanel(measured, index)} />;
}

export function FittedPair({ solution }: { solution: FitSolution | ImageSolution }) {
  const { pairs, units } = solution;
  const remarkOn = (name: string) => {
    const own =
      solution.kind === "image"
        ? undefined
        : solution.pairFits.find((fit) => pairName(fit) === name);
    if (!own) return undefined;
    const [mua, musp] = [
      formatWithError(own.mua, own.muaError),
      formatWithError(own.musp, own.muspError),
    ];
    return `By itself: μa ${mua} and μs′ ${musp} ${perLength(units)}, reduced χ² ${formatNumber(own.misfit.reducedChiSquare, 3)}`;
  };
  return (
    <PairPanel
      {...{ pairs, units, remarkOn }}
      panelOf={(index) => curvePanel(pairs[index], units)}
    />
  );
}

export function Convergence({ history }: { history: readonly Step[] }) {
  const [panel] = useMemo(() => convergenceFigure(history, "").panels, [history]);
  return (
    <ResultPanel title="Convergence" aside={<span>Step {history.at(-1)?.iteration}</span>}>
      <PanelView panel={panel} label="The objective at each step" />
    </ResultPanel>
  );
}

export function Residuals({ pairs, units }: { pairs: Unfinished["pairs"]; units: Units }) {
  const panel = useMemo(() => misfitPanel(pairs, units), [pairs]);
  const worst = greatest(pairs, ({ misfit }) => misfit);
  return (
    <ResultPanel title="Residuals" aside={<span>Worst: {worst?.name}</span>}>
      <PanelView panel={panel} label="Each pair's residual" />
    </ResultPanel>
  );
}
