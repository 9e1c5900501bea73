// `oxygen` and `lifetime` on a table of point decays.
import { concerning, LumitauError } from "../../core/errors.js";
import { remarksOf, type Finding } from "../../core/finding.js";
import { option, words } from "../../core/message.js";
import { formatCsv } from "../../io/table/index.js";
import { fitDecays, type PointFit } from "../../lifetime/decays/index.js";
import { REGIONS_FILE } from "../../reports/file-names.js";
import type { OutputFile } from "../../reports/output-file.js";
import {
  componentLines,
  componentsRecord,
  mixtureColumns,
} from "../../reports/oxygen/components.js";
import type { FittedTable } from "../../reports/oxygen/decay-figures.js";
import { decayPictures } from "../../reports/oxygen/decay-report.js";
import { rowLines, TITLES } from "../../reports/oxygen/describe.js";
import { displayFor, toMicroseconds, type Quantity } from "../../reports/oxygen/quantity.js";
import type { Place } from "../../reports/oxygen/results.js";
import type { JobContext, JobResult } from "../command.js";
import { asFlags } from "../flags.js";
import { openFile } from "../open-file.js";
import { isCounterName } from "../reading-options.js";
import { probeOf } from "./companions.js";
import { readDecays } from "./decay-input.js";
import { loadDecayResponse } from "./decay-response.js";
import { OxygenFindings } from "./messages.js";
import { OXYGEN_OPTIONS, type OxygenValues } from "./options.js";
import { placeDecays } from "./point-places.js";
import { cellsOf, estimateColumns, tableNumber, type TableColumn } from "./regions-table.js";

const USED: readonly (keyof OxygenValues)[] = [
  "tau0",
  "kq",
  "probe",
  "dark",
  "skipFrames",
  "force",
  "binWidth",
  "gateTimes",
  "gateWidth",
  "period",
  "irf",
  "irfChannel",
  "components",
  "reference",
  "referenceLifetime",
  "fitFrom",
  "fitTo",
  "weighting",
  "background",
  "temperature",
  "fitAfterPulse",
  "sumPoints",
  "points",
  "survey",
];
const USED_BY_COUNTERS: readonly (keyof OxygenValues)[] = ["channel", "bins"];
const USED_BY_SURVEY: readonly (keyof OxygenValues)[] = ["pixelSize", "colourRange", "colourMap"];

function unusedTableOptions(path: string, values: OxygenValues): Finding[] {
  const used = [
    ...USED,
    ...(isCounterName(path) ? USED_BY_COUNTERS : []),
    ...((values.irf ?? values.reference) ? (["frequency", "channel"] as const) : []),
    ...(values.survey ? USED_BY_SURVEY : []),
  ];
  const options = (Object.keys(values) as (keyof OxygenValues)[]).filter(
    (key) => !used.includes(key),
  );
  const findings = new OxygenFindings();
  if (options.length > 0) findings.warn("options-unused-by-table", { options });
  return findings.list;
}

/** The points, with their positions if those are known. */
function placedPoints({ points, positions }: FittedTable): (PointFit & Partial<Place>)[] {
  return points.map((point, index) => ({ ...point, ...positions?.places[index] }));
}

function tableFiles(fits: FittedTable): OutputFile[] {
  const { quantity, timesSeconds, positions } = fits;
  const points = placedPoints(fits);
  const axes = positions ? (["x", "y"] as const) : [];
  const suffix = positions?.unit === "µm" ? "_um" : "";
  const phasor: TableColumn<PointFit>[] = [
    ["phase_deg", (point) => point.phaseDegrees],
    ["modulation", (point) => point.modulation],
  ];
  const columns: TableColumn<PointFit & Partial<Place>>[] = [
    ["region", (point) => point.name],
    ["kind", () => "decay"],
    ...axes.map((axis): TableColumn<Partial<Place>> => [axis + suffix, (point) => point[axis]]),
    ...estimateColumns(quantity),
    ...mixtureColumns(fits.components?.length),
    ...(fits.frequencyHz ? phasor : []),
    ["amplitude", (point) => point.amplitude],
    ["background", (point) => point.background],
    ["fit_from_us", (point) => toMicroseconds(point.fitFromSeconds)],
    ["fit_to_us", (point) => toMicroseconds(point.fitToSeconds)],
    ["reduced_chi2", (point) => point.reducedChi2],
  ];
  const table = [
    columns.map(([heading]) => heading),
    ...points.map((point) => cellsOf(columns, point)),
  ];
  const curves = [timesSeconds.map(toMicroseconds), ...points.map(({ fitted }) => fitted)];
  const rows = timesSeconds.map((_, bin) => curves.map((curve) => tableNumber(curve[bin])));
  return [
    { name: REGIONS_FILE, content: formatCsv(table) },
    {
      name: "fit.csv",
      content: formatCsv([["time_us", ...points.map(({ name }) => name)], ...rows]),
    },
  ];
}

export async function fitDecayTable(
  quantity: Quantity,
  { inputs: [path], values, open, run }: JobContext<typeof OXYGEN_OPTIONS>,
): Promise<FittedTable> {
  const { dark = 0, force = false, skipFrames = [], background = "fit" } = values;
  if (typeof dark === "string") {
    throw new LumitauError(
      "invalid-option",
      words`${option("dark")} is the file ${dark}, but a table of decays needs one number.`,
    );
  }
  const probe = await probeOf(values, open);
  const source = await openFile(open, path);
  const {
    decays,
    decay,
    channel,
    findings: onReading = [],
  } = await concerning(path, () => readDecays(source, values));
  const onResponse = new OxygenFindings();
  const irf = await loadDecayResponse({
    values: { ...values, channel: channel ?? values.channel },
    open,
    findings: onResponse,
  });
  const placed = await placeDecays(decays, dark, values, open);
  return concerning(path, async () => {
    const { temperature: temperatureCelsius, sumPoints, components } = values;
    const options = {
      decay: { ...decay, background },
      components,
      probe,
      temperatureCelsius,
      dark,
      force,
    };
    const found = await fitDecays(placed.decays, {
      ...options,
      irf,
      frequencyHz: values.frequency,
      skipFrames,
      ...run,
    });
    // Times from the table are data, and fit.csv has them.
    const used = {
      ...found.decay,
      binWidthSeconds: decay.binWidthSeconds ?? values.binWidth,
      gateTimesSeconds: values.gateTimes,
    };
    const files = {
      probe: values.probe,
      irf: values.irf,
      reference: values.reference,
      points: values.points,
      survey: values.survey,
    };
    const positionUnit = placed.positions?.unit;
    const settings = {
      ...options,
      decay: used,
      frequencyHz: found.frequencyHz,
      referenceLifetimeSeconds: irf?.lifetimeSeconds,
      skipFrames,
      sumPoints,
      positionUnit,
      files,
    };
    const findings = [
      ...unusedTableOptions(path, values),
      ...onReading,
      ...onResponse.list,
      ...placed.findings,
      ...found.findings,
    ];
    return { ...placed, ...found, findings, path, quantity, settings };
  });
}

export async function* analyseDecayTable(
  quantity: Quantity,
  context: JobContext<typeof OXYGEN_OPTIONS>,
): AsyncGenerator<OutputFile, JobResult> {
  const fits = await fitDecayTable(quantity, context);
  yield* tableFiles(fits);
  yield* await decayPictures(
    fits,
    remarksOf(fits.findings, asFlags(OXYGEN_OPTIONS)),
    context.values,
  );

  const { points, timesSeconds, settings, findings } = fits;
  const rows = placedPoints(fits).map((point) => ({
    ...point,
    fitted: undefined,
    sds: undefined,
    kind: "decay",
  }));
  const count = points.length > 1 ? `${points.length} decays` : "one decay";
  const heading = `${TITLES[quantity]}: ${count} of ${timesSeconds.length} bins`;
  const lines = [
    heading,
    ...rowLines(displayFor(quantity, points), [rows]),
    ...componentLines(fits.components),
  ];
  return { lines, findings, summary: { settings, ...componentsRecord(fits), regions: rows } };
}
