// Text files: documents by their ending, and tables by their header.
import { max } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { baseName } from "../../core/paths.js";
import { formatNumber } from "../../figures/format.js";
import { pairIn } from "../../io/curves/text.js";
import { readDocument } from "../../io/document.js";
import { readCalibration, readProbe } from "../../io/probe/index.js";
import type { Source } from "../../io/source.js";
import { readNumberTable, readTextTable } from "../../io/table/index.js";
import { againstTime } from "../../io/time-table.js";
import { describeProbe, type Probe } from "../../lifetime/probes/index.js";
import type { Open } from "../open.js";
import { describeCurveFile } from "./curves.js";
import { attempt, counted, firstFew, timesText, type Description } from "./description.js";
import { describeSetup } from "./setup.js";

const SETUP_KEYS = ["domain", "medium", "optodes", "sources", "detectors"];
/** Later than this, light in tissue has long gone, and the times are those of a decay. */
const LATEST_CURVE_NS = 1000;

export async function describeText(source: Source, open: Open): Promise<Description> {
  if (/\.(ya?ml|json)$/i.test(source.name)) return describeDocument(source, open);
  const manifest = await attempt(() => readTextTable(source, { keys: ["stack", "curves"] }));
  if (
    !(manifest instanceof LumitauError) &&
    manifest.rows.some(({ cells }) => /[a-df-z]/i.test(cells.join()))
  ) {
    const [rows, columns] = [manifest.rows.length, manifest.columns.map(({ label }) => label)];
    return {
      lines: [`a manifest of ${counted(rows, "row")}`, columnsLine(columns)],
      summary: { kind: "manifest", rows, columns },
    };
  }
  const probe = await attempt(() => readProbe(source));
  if (!(probe instanceof LumitauError)) return probeDescription(probe);
  const calibration = await attempt(() => readCalibration(source));
  if (calibration instanceof LumitauError) return describeNumbers(source);
  return {
    lines: [
      `${counted(calibration.length, "lifetime")} at known pO2, for lumitau probe fit`,
      `Not usable with --probe as it is. ${probe.message}`,
    ],
    summary: { kind: "calibration", measurements: calibration },
  };
}

function columnsLine(labels: readonly string[]): string {
  if (!labels.some(Boolean)) return `${counted(labels.length, "column")}, with no header`;
  return `${counted(labels.length, "column")}: ${firstFew(labels.map((label) => label || "unnamed")).join(", ")}`;
}

function probeDescription(probe: Probe): Description {
  return {
    lines: ["a probe's calibration", describeProbe(probe)],
    summary: { kind: "probe", probe },
  };
}

async function describeDocument(source: Source, open: Open): Promise<Description> {
  const document = Object(await readDocument(source)) as Record<string, unknown>;
  const { program, version, command } = document;
  if (program === "lumitau" && typeof version === "string" && typeof command === "string") {
    return {
      lines: [`the summary of a run of lumitau ${command}, version ${version}`],
      summary: { kind: "summary" },
    };
  }
  const isSetup = SETUP_KEYS.some((key) => key in document);
  return isSetup ? describeSetup(source, open) : probeDescription(await readProbe(source));
}

async function describeNumbers(source: Source): Promise<Description> {
  const table = await attempt(async () => againstTime(await readNumberTable(source), "ns"));
  if (table instanceof LumitauError) {
    const { columns, lines } = await readNumberTable(source);
    const labels = columns.map(({ label }) => label);
    return {
      lines: [
        `a table of numbers, with ${counted(lines.length, "row")}`,
        columnsLine(labels),
        `Not readable as curves or decays. ${table.message}`,
      ],
      summary: { kind: "table", rows: lines.length, columns: labels, obstacle: table.message },
    };
  }
  const { times, columns } = table;
  const labels = columns.map(({ label }) => label);
  if ([...labels, baseName(source.name)].some(pairIn)) return describeCurveFile([source]);
  const isDecay = times[times.length - 1] > LATEST_CURVE_NS;
  const largest = max(columns, ({ values }) => max(values)) ?? NaN;
  return {
    lines: [
      isDecay || labels.length > 1
        ? "decays, one for each column"
        : "one curve: an instrument response, a decay, or a pair's curve if it is named like s1d2.asc",
      columnsLine(labels),
      isDecay
        ? timesText(
            times.map((ns) => ns / 1000),
            "µs",
          )
        : timesText(times, "ns"),
      `Values up to ${formatNumber(largest)}`,
    ],
    summary: {
      kind: "time-table",
      columns: labels,
      times: times.length,
      firstTimeNs: times[0],
      lastTimeNs: times.at(-1),
    },
  };
}
