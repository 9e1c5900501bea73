// Finds out what one file or folder holds.
import { attempt, counted } from "../../commands/info/description.js";
import { drain, findCommand, runJob } from "../../commands/job.js";
import { openFile } from "../../commands/open-file.js";
import type { Open } from "../../commands/open.js";
import { isDecayTable } from "../../commands/oxygen/input-kind.js";
import { readManifestTable } from "../../commands/study/manifest.js";
import { concerning, LumitauError } from "../../core/errors.js";
import { relativeToFile, tidy } from "../../core/paths.js";
import { MIN_FRAMES } from "../../io/arrays/axes.js";
import { readPositions } from "../../io/positions.js";
import { readCalibration } from "../../io/probe/index.js";
import { readWrittenSetup } from "../../io/setup.js";
import type { Source } from "../../io/source.js";
import { readNumberTable } from "../../io/table/index.js";
import { faultOf } from "../tasks/protocol.js";
import type { Item } from "../project/items.js";
import { SETTINGS_PROGRAM } from "../project/saving.js";
import { pathsNamedBy, STUDY_COMMANDS } from "../project/study.js";
import { checkSavedSettings, readAnyDocument } from "./saved-settings.js";

type Description = Omit<Item, "path">;

/** The fields of `lumitau info` that tell kinds apart. */
interface Info {
  kind: string;
  stack?: { frames: number; width: number; height: number; points?: number } | null;
  arrays?: { axes: (string | null)[] }[];
  columns?: string[];
  lastTimeNs?: number;
  pairs?: string[];
  regions?: unknown[];
}

/** Light in tissue is gone within the first, and phosphorescence within the second. */
const LAST_TIME_NS = { curve: 1e3, decay: 1e9 };
const BIN_COLUMN = /^(t|times?|delays?|bins?|channels?|counts?|photons?|decays?)(-|$)/;

const succeeded = <Value>(outcome: Value | LumitauError) =>
  outcome instanceof LumitauError ? undefined : outcome;

const pathsBeside = (holder: string, names: readonly unknown[]) =>
  names.flatMap((name) => (typeof name === "string" ? tidy(relativeToFile(holder, name)) : []));

function describeSummary(path: string, summary: Record<string, unknown>): Description {
  const { command, outputs, wavelengthNm, acquisitions, courses } = summary;
  const isSingle = acquisitions === undefined && courses === undefined;
  const nm = typeof wavelengthNm === "number" ? ` at ${wavelengthNm} nm` : "";
  // The demo's examples and a fitted probe are there to be used.
  const results = (Array.isArray(outputs) ? outputs : []).filter(
    (name) => !/^examples\/|\.yaml$/.test(String(name)),
  );
  return {
    kind: "result",
    detail: `${String(command)}${nm}`,
    uses: pathsBeside(path, results),
    isUnmixable: /^dot (fit|reconstruct)$/.test(String(command)) && isSingle && nm !== "",
  };
}

async function describeDocument(source: Source): Promise<Description | undefined> {
  const document = Object(await readAnyDocument(source)) as Record<string, unknown>;
  if (document.program === "lumitau") return describeSummary(source.name, document);
  if (document.program === SETTINGS_PROGRAM) {
    checkSavedSettings(document);
    return { kind: "settings" };
  }
  if (!("domain" in document)) return undefined;
  const setup = await readWrittenSetup(source);
  const { domain, medium } = setup;
  const uses = pathsBeside(source.name, [domain.mask, medium.mua, medium.musp]);
  return { kind: "setup", detail: `${domain.size.length}D`, uses, setup };
}

async function describeManifest(source: Source): Promise<Description | undefined> {
  for (const screen of ["tomography", "oxygen"] as const) {
    const command = findCommand(STUDY_COMMANDS[screen][0]);
    const table = succeeded(await attempt(() => readManifestTable(source, command)));
    // A study's own table of regions names its acquisitions too.
    if (!table || table.columns.some(({ name }) => name === "reduced-chi2")) continue;
    const { named, acquisitions } = pathsNamedBy({ manifest: source.name, table }, screen);
    return {
      kind: "manifest",
      detail: counted(acquisitions.length, "row"),
      uses: [...new Set(named.map(tidy))],
      manifest: { screen, table, acquisitions: acquisitions.map(tidy) },
    };
  }
  return undefined;
}

/** A table that has no column of times with their unit. */
async function describeTable(source: Source): Promise<Description | undefined> {
  const positions = succeeded(await attempt(() => readPositions(source)));
  if (positions) return { kind: "points", detail: counted(positions.points.length, "point") };
  const numbers = succeeded(await attempt(() => readNumberTable(source, 1)));
  if (!numbers) return undefined;
  const { columns } = numbers;
  // With no header, a wider table is as likely an image.
  const isBare = columns.length <= 2 && columns.every(({ label }) => label === "");
  const areBins = isBare || columns.some(({ name }) => BIN_COLUMN.test(name));
  return { kind: areBins ? "counts" : "table", detail: counted(numbers.lines.length, "row") };
}

function describeImageFile({ stack, arrays = [] }: Info): Description {
  if (stack) {
    const size = `${stack.width}×${stack.height}`;
    if (stack.frames < MIN_FRAMES) return { kind: "image", detail: size };
    return { kind: "stack", detail: `${stack.frames} frames of ${size}` };
  }
  const isPicture = ({ axes }: (typeof arrays)[number]) =>
    axes.filter((name) => name !== "colour").length < 3;
  return { kind: arrays.length > 0 && arrays.every(isPicture) ? "image" : "stack" };
}

async function describeInfo(info: Info, file: () => Promise<Source>): Promise<Description> {
  const { kind, columns = [], lastTimeNs = 0, pairs = [], regions = [] } = info;
  switch (kind) {
    case "images":
      return describeImageFile(info);
    case "regions":
      return { kind, detail: counted(regions.length, "ROI") };
    case "curves":
    case "moments":
      return { kind: "curves", detail: counted(pairs.length, "pair") };
    case "decays":
    case "calibration":
      return { kind };
    case "probe": {
      const isTable = succeeded(await attempt(async () => readCalibration(await file())));
      return { kind: isTable ? "probe-table" : "probe" };
    }
    case "time-table": {
      if (lastTimeNs > LAST_TIME_NS.decay) return { kind: "table" };
      const isCurve = columns.length === 1 && lastTimeNs <= LAST_TIME_NS.curve;
      return isCurve
        ? { kind: "curve" }
        : { kind: "decays", detail: counted(columns.length, "column") };
    }
    default: {
      const source = await file();
      return (await describeManifest(source)) ?? (await describeTable(source)) ?? { kind: "table" };
    }
  }
}

async function describe(path: string, open: Open): Promise<Description> {
  const file = () => openFile(open, path);
  const document = /\.(ya?ml|json)$/i.test(path) && (await describeDocument(await file()));
  if (document) return document;
  const job = runJob({ command: "info", inputs: [path], settings: {} }, open, {});
  const outcome = await attempt(() => drain(job, () => {}));
  if (!(outcome instanceof LumitauError))
    return describeInfo(outcome.summary as unknown as Info, file);
  // `info` knows no table of one column, and none of names and positions.
  const table = isDecayTable(path) && (await describeTable(await file()));
  if (table) return table;
  throw outcome;
}

/** A file that cannot be read is an item too. */
export function itemAt(path: string, open: Open): Promise<Item> {
  return concerning(path, () => describe(path, open)).then(
    (description) => ({ path, ...description }),
    (error: unknown) => ({ path, kind: "unreadable", fault: faultOf(error).message }),
  );
}
