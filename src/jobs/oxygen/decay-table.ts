// `oxygen` and `lifetime` on a table of point decays.
import { concerning, LumitauError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { option, words } from "../../core/message.js";
import { formatCsv } from "../../io/table/index.js";
import { fitDecays, type PointFit } from "../../lifetime/decays/index.js";
import type { JobContext, JobResult, OutputFile } from "../command.js";
import { REGIONS_FILE } from "../file-names.js";
import { openFile } from "../open-file.js";
import { isCounterName } from "../reading-options.js";
import { probeOf } from "./companions.js";
import { readDecays } from "./decay-input.js";
import { decayPictures, type FittedTable } from "./decay-report.js";
import { rowLines, TITLES } from "./describe.js";
import { OxygenFindings } from "./messages.js";
import type { OXYGEN_OPTIONS, OxygenValues } from "./options.js";
import { displayFor, toMicroseconds, type Quantity } from "./quantity.js";
import { cellsOf, estimateColumns, type Column } from "./regions-table.js";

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
  "fitFrom",
  "fitTo",
  "weighting",
  "background",
];
const USED_BY_COUNTERS: readonly (keyof OxygenValues)[] = ["channel", "bins"];

function unusedOptions(path: string, values: OxygenValues): Finding[] {
  const options = (Object.keys(values) as (keyof OxygenValues)[]).filter(
    (key) => !USED.includes(key) && !(isCounterName(path) && USED_BY_COUNTERS.includes(key)),
  );
  const findings = new OxygenFindings();
  if (options.length > 0) findings.warn("options-unused-by-table", { options });
  return findings.list;
}

function tableFiles({ quantity, points, timesSeconds }: FittedTable): OutputFile[] {
  const columns: Column<PointFit>[] = [
    ["region", (point) => point.name],
    ["kind", () => "decay"],
    ...estimateColumns(quantity),
    ["amplitude", (point) => point.amplitude],
    ["background", (point) => point.background],
    ["fit_from_us", (point) => toMicroseconds(point.fitFromSeconds)],
    ["fit_to_us", (point) => toMicroseconds(point.fitToSeconds)],
    ["reduced_chi2", (point) => point.reducedChi2],
  ];
  const curves: Column<number>[] = [
    ["time_us", (row) => toMicroseconds(timesSeconds[row])],
    ...points.map(({ name, fitted }): Column<number> => [name, (row) => fitted[row]]),
  ];
  const csv = <Item>(fields: Column<Item>[], items: readonly Item[]) =>
    formatCsv([fields.map(([heading]) => heading), ...items.map((item) => cellsOf(fields, item))]);
  return [
    { name: REGIONS_FILE, content: csv(columns, points) },
    { name: "fit.csv", content: csv(curves, [...timesSeconds.keys()]) },
  ];
}

export async function* analyseDecayTable(
  quantity: Quantity,
  { inputs: [path], values, open, run }: JobContext<typeof OXYGEN_OPTIONS>,
): AsyncGenerator<OutputFile, JobResult> {
  const { dark = 0, force = false, skipFrames = [], background = "fit" } = values;
  if (typeof dark === "string") {
    throw new LumitauError(
      "invalid-option",
      words`${option("dark")} is the file ${dark}, but a table of decays needs one number.`,
    );
  }
  const probe = await probeOf(values, open);
  const source = await openFile(open, path);
  const fits = await concerning(path, async (): Promise<FittedTable> => {
    const { decays, decay, findings: onReading = [] } = await readDecays(source, values);
    const options = { decay: { ...decay, background }, probe, dark, force };
    const found = await fitDecays(decays, { ...options, skipFrames, ...run });
    // Times from the table are data, and fit.csv has them.
    const typed = {
      ...decay,
      binWidthSeconds: decay.binWidthSeconds ?? values.binWidth,
      gateTimesSeconds: values.gateTimes,
      background,
    };
    const settings = { ...options, decay: typed, skipFrames, files: { probe: values.probe } };
    const findings = [...unusedOptions(path, values), ...onReading, ...found.findings];
    return { ...found, findings, path, quantity, decays, settings };
  });
  yield* tableFiles(fits);
  yield* await decayPictures(fits);

  const { points, timesSeconds, settings, findings } = fits;
  const rows = points.map((point) => ({
    ...point,
    fitted: undefined,
    sds: undefined,
    kind: "decay",
  }));
  const count = points.length > 1 ? `${points.length} decays` : "one decay";
  const heading = `${TITLES[quantity]}: ${count} of ${timesSeconds.length} bins`;
  const lines = [heading, ...rowLines(displayFor(quantity, points), [rows])];
  return { lines, findings, summary: { settings, regions: rows } };
}
