// What the oxygen screen shows of point decays, and of a photon counter's file.
import { fitDecayTable } from "../../commands/oxygen/decay-table.js";
import { holdsPointDecays } from "../../commands/oxygen/point-input.js";
import type { Finding } from "../../core/finding.js";
import type { ColourMapName, DensityPanel, Panel, Range } from "../../figures/index.js";
import { factsOf } from "../../io/counters/choose.js";
import { describeChannel } from "../../io/counters/messages.js";
import { openCounterFile } from "../../io/counters/open.js";
import type { Component } from "../../lifetime/index.js";
import {
  pointFit,
  pointPhasors,
  pointsFigure,
  type FittedTable,
} from "../../reports/oxygen/decay-figures.js";
import { timeAxis } from "../../reports/oxygen/fit-figure.js";
import type { Quantity } from "../../reports/oxygen/quantity.js";
import type { RegionRow } from "../../reports/oxygen/results.js";
import { surveyFigure } from "../../reports/oxygen/survey-figure.js";
import type { TaskContext } from "../tasks/protocol.js";
import { shownAs, type ChosenUnits } from "../oxygen/units.js";
import type { Work } from "../project/files.js";
import { fitView, type FitView } from "./fit-view.js";
import { Memo } from "./memo.js";
import { openerOf } from "./outputs.js";
import { contextOf, quantityOf, valuesOf } from "./oxygen-job.js";

export interface DecaysRequest extends Work {
  /** The one whose fit is shown, counted from 0. */
  decay?: number;
  units: ChosenUnits;
  colourMap: ColourMapName;
  ranges: Partial<Record<string, Range>>;
}

export interface DecaysView {
  findings: Finding[];
  quantity: Quantity;
  /** What the file holds, in words. */
  stack: string;
  rows: RegionRow[];
  /** The first row with a lifetime, whose size sets the unit. */
  typical: Partial<RegionRow>;
  components?: Component[];
  decay: number;
  fit: FitView;
  points: Panel;
  survey?: Panel;
  phasors?: DensityPanel;
}

const tables = new Memo<FittedTable>();

/** Whether the input is fitted point by point. A photon counter's file may hold curves or images. */
export function holdsPoints({ job, files }: Work): Promise<boolean> {
  return holdsPointDecays(job.inputs[0], valuesOf(job), openerOf(files));
}

/** The number of each channel of a photon counter's file, with what it holds. */
export async function listChannels({ job, files }: Work): Promise<[string, string][]> {
  const file = await openCounterFile(await openerOf(files)(job.inputs[0]));
  return (file?.channels ?? []).map((channel) => [
    String(channel.number),
    describeChannel(factsOf(channel)),
  ]);
}

export async function viewDecays(
  request: DecaysRequest,
  { run }: TaskContext,
): Promise<DecaysView> {
  const { job, files, colourMap } = request;
  const quantity = quantityOf(job);
  const table = await tables.get([job, files], () =>
    fitDecayTable(quantity, contextOf(request, run)),
  );
  const { points, timesSeconds, survey, findings, components } = table;
  const rows = points.map(({ fitted: _fitted, sds: _sds, ...point }) => ({
    ...point,
    kind: "decay",
  }));
  const typical = rows.find(({ lifetimeSeconds }) => Number.isFinite(lifetimeSeconds)) ?? {};
  const display = shownAs(quantity, request.units, typical);
  const decay = Math.min(request.decay ?? 0, points.length - 1);
  const shown = pointFit(table, decay);
  const look = { subtitle: "", colourRange: request.ranges[quantity], colourMap };
  return {
    findings,
    quantity,
    stack: `${points.length > 1 ? `${points.length} decays` : "One decay"} of ${timesSeconds.length} bins`,
    rows,
    typical,
    components,
    decay,
    fit: fitView(shown, timeAxis(timesSeconds), [shown], points[decay]),
    points: pointsFigure(display, table).panels[0],
    survey: survey && surveyFigure(display, points, survey, look).panels[0],
    phasors: await pointPhasors(table),
  };
}
