// Reads back what `dot fit` and `dot reconstruct` wrote.
import { z } from "zod";
import { concerning, LumitauError } from "../../core/errors.js";
import type { Volume } from "../../core/images.js";
import { baseName } from "../../core/paths.js";
import { refuseNewerFormat, validate } from "../../core/validate.js";
import { readDocument } from "../../io/document.js";
import type { Source } from "../../io/source.js";
import { readVolume } from "../../io/volume.js";
import type { BulkAbsorption } from "../../tomography/absorbers/index.js";
import { lengthUnitMm } from "../../tomography/setup/units.js";
import type { Open } from "../open.js";
import { SUMMARY_FILE, SUMMARY_FORMAT_VERSION } from "../summary.js";
import { printed, type MapGeometry } from "../../reports/dot/geometry.js";

const SUBJECT = "The summary";
const WANTED = "Give a folder that dot fit or dot reconstruct wrote for one wavelength.";
/** Grids are the same if no sample is further off than this share of the spacing. */
const GRID_TOLERANCE = 1e-3;

function summarySchema() {
  const point = z.array(z.number()).min(2).max(3);
  const part = z.object({ mua: z.number().nullable(), muaSd: z.number().nullish() });
  return z.object({
    units: z.object({ length: z.enum(["mm", "cm", "m", "um"]), time: z.string() }),
    wavelengthNm: z.number().nullish(),
    bulk: z.object({ mua: z.number(), muaSd: z.number().nullish() }),
    grid: z.object({ origin: point, spacing: z.number().positive(), shape: point }).optional(),
    fibres: z.object({ sources: z.array(point), detectors: z.array(point) }).optional(),
    layers: z.array(part).default([]),
    regions: z
      .array(part.extend({ name: z.string(), label: z.number(), samples: z.number().optional() }))
      .default([]),
    settings: z
      .object({ unknowns: z.string().optional(), layersMm: z.number().nullish() })
      .default({}),
    warnings: z.array(z.string()).default([]),
    findings: z
      .array(
        z.object({
          code: z.string(),
          severity: z.enum(["note", "warning", "error"]),
          values: z.record(z.string(), z.unknown()),
          message: z.string(),
        }),
      )
      .optional(),
  });
}

/** One wavelength's result. */
export interface DotResult extends z.output<ReturnType<typeof summarySchema>> {
  folder: string;
  wavelengthNm: number;
  files: readonly Source[];
}

function findFile(files: readonly Source[], name: string): Source {
  const file = files.find((source) => baseName(source.name) === name);
  if (file) return file;
  throw new LumitauError("unreadable-file", `There is no ${name} here. ${WANTED}`);
}

async function readSummary(files: readonly Source[]) {
  const document = await readDocument(findFile(files, SUMMARY_FILE));
  const { formatVersion, command, acquisitions, courses } = validate(
    z.looseObject({}),
    document,
    SUBJECT,
  );
  refuseNewerFormat(formatVersion, SUMMARY_FORMAT_VERSION, SUBJECT);
  if (command !== "dot fit" && command !== "dot reconstruct") {
    throw new LumitauError("invalid-input", `This is another command's result. ${WANTED}`);
  }
  if (acquisitions !== undefined) {
    throw new LumitauError(
      "invalid-input",
      "This is a batch. Give the folders inside it, one for each wavelength.",
    );
  }
  if (courses !== undefined) {
    throw new LumitauError(
      "invalid-input",
      "This is a time course. It has the changes of haemoglobin already, if its file had several wavelengths. For absolute values, fit each wavelength without --series.",
    );
  }
  return validate(summarySchema(), document, SUBJECT);
}

/** `path` is a result's folder, or the summary in it. */
export async function readResult(open: Open, path: string): Promise<DotResult> {
  const folder =
    baseName(path) === SUMMARY_FILE ? path.slice(0, -SUMMARY_FILE.length - 1) || "." : path;
  const files = await open(folder);
  return concerning(folder, async () => {
    const { wavelengthNm, ...summary } = await readSummary(files);
    if (typeof wavelengthNm === "number") return { ...summary, wavelengthNm, folder, files };
    throw new LumitauError(
      "invalid-input",
      "This result has no wavelength. Make it again with --wavelength, such as --wavelength 690nm.",
    );
  });
}

/** A μa of this result, as the library takes it. */
export function absorptionIn(
  { wavelengthNm, units }: DotResult,
  { mua, muaSd }: DotResult["layers"][number],
): BulkAbsorption {
  return { wavelengthNm, lengthUnit: units.length, mua: mua ?? NaN, muaError: muaSd ?? undefined };
}

function describeGrid({ grid, units }: MapGeometry): string {
  return `${grid.shape.join("×")} samples ${grid.spacing} ${printed(units.length)} apart from (${grid.origin.join(", ")})`;
}

function areSameGrid(a: MapGeometry, b: MapGeometry): boolean {
  const corners = (geometry: MapGeometry) => {
    const { origin, spacing, shape } = geometry.grid;
    return origin
      .flatMap((start, axis) => [start, start + spacing * shape[axis]])
      .map((at) => at * lengthUnitMm(geometry));
  };
  const [tolerance, others] = [GRID_TOLERANCE * a.grid.spacing * lengthUnitMm(a), corners(b)];
  return (
    a.grid.shape.join() === b.grid.shape.join() &&
    corners(a).every((mm, i) => Math.abs(mm - others[i]) < tolerance)
  );
}

/** The grid that the results share, in the first one's units; undefined if they are all bulk fits. */
export function sharedGeometry(results: readonly DotResult[]): MapGeometry | undefined {
  const images = results.flatMap(({ grid, ...result }) => (grid ? [{ ...result, grid }] : []));
  const [first] = images;
  if (!first) return undefined;
  const fit = results.find(({ grid }) => !grid);
  if (fit) {
    throw new LumitauError(
      "invalid-input",
      `${first.folder} is a reconstruction, but ${fit.folder} is a bulk fit. Give results of one kind.`,
    );
  }
  const other = images.find((image) => !areSameGrid(first, image));
  if (!other) return { units: first.units, grid: first.grid, fibres: first.fibres };
  const grids = [first, other]
    .map((image) => `${image.folder} has ${describeGrid(image)}`)
    .join(", but ");
  throw new LumitauError(
    "invalid-input",
    `The grids differ: ${grids}. Reconstruct every wavelength on the same domain and spacing.`,
  );
}

export function readResultMap(
  { folder, files }: DotResult,
  name: string,
  { grid }: MapGeometry,
): Promise<Volume> {
  return concerning(folder, async () => {
    const { data, width, height, depth } = await readVolume(findFile(files, name));
    const [columns, rows, pages = 1] = grid.shape;
    if (width === columns && height === rows && depth === pages)
      return { data: new Float32Array(data), width, height, depth };
    throw new LumitauError(
      "invalid-input",
      `${name} has ${width}×${height}×${depth} samples, but the summary says ${grid.shape.join("×")}. Reconstruct it again.`,
    );
  });
}
