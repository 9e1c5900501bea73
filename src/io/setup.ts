import * as z from "zod";
import { concerning } from "../core/errors.js";
import type { Finding, Remarks } from "../core/finding.js";
import { Findings, type FindingSink } from "../core/findings.js";
import type { NumericArray, Volume } from "../core/images.js";
import { checkSetupForm, setupSchema } from "../tomography/setup/schema.js";
import type { Setup } from "../tomography/setup/types.js";
import { lengthUnitMm } from "../tomography/setup/units.js";
import { readDocument } from "./document.js";
import { readingWarning } from "./messages.js";
import type { Source } from "./source.js";
import { readVolume, type StoredVolume } from "./volume.js";

/** Opens a map or a mask by its path, as the setup file writes it. */
export type OpenMap = (path: string) => Promise<Source | readonly Source[]>;

/** A setup with its maps read in. */
export interface SetupFile extends Remarks {
  setup: Setup;
}

/** The schema of a setup file, whose maps and masks are paths. */
export function setupFileSchema(): z.ZodType<Setup<string>> {
  // Text with no ending is more likely a mistyped number, such as "0.01 /mm", than a path.
  const wanted = "a map's file name with its ending, or a bare number";
  const path = z.string().regex(/\.[A-Za-z]\w*$/, wanted);
  return setupSchema(path.describe("An image or a volume, relative to the setup file"));
}

/** A map is stretched over the domain, which is wrong if its file says that it covers something else. */
function findMismatch(map: StoredVolume, setup: Setup<unknown>): Finding | undefined {
  const steps = map.spacingMillimetres;
  // Programs that know no geometry write 1.
  if (!steps || steps.every((step) => step === 1)) return undefined;
  const sides = setup.domain.size.map((side) => side * lengthUnitMm(setup));
  const spans = sides.map((_, axis) => steps[axis] * [map.width, map.height, map.depth][axis]);
  if (spans.every((span, axis) => Math.abs(span - sides[axis]) <= 1.51 * steps[axis]))
    return undefined;
  return readingWarning("map-size-mismatch", { mapSidesMm: spans, domainSidesMm: sides });
}

/** Reads an image or a volume that covers a setup's domain: coefficients, a mask or labels. */
export async function readDomainMap(
  path: string,
  openMap: OpenMap,
  setup: Setup<unknown>,
  findings: FindingSink,
): Promise<Volume<NumericArray>> {
  const map = await readVolume(await openMap(path));
  findings.add(map.findings, path);
  const mismatch = findMismatch(map, setup);
  if (mismatch) findings.add([mismatch], path);
  const { data, width, height, depth } = map;
  return { data, width, height, depth };
}

/** Reads a setup as it is written, with paths for its maps. */
export function readWrittenSetup(source: Source): Promise<Setup<string>> {
  return concerning(source.name, async () =>
    checkSetupForm(setupFileSchema(), await readDocument(source)),
  );
}

/** Replaces a setup's paths with the maps that they name. */
export async function resolveMaps(
  written: Setup<string>,
  openMap: OpenMap,
  findings: FindingSink,
): Promise<Setup> {
  const resolve = async <Other>(value: Other | string) =>
    typeof value === "string" ? readDomainMap(value, openMap, written, findings) : value;
  const { domain, medium } = written;
  return {
    ...written,
    domain: { ...domain, mask: await resolve(domain.mask) },
    medium: { ...medium, mua: await resolve(medium.mua), musp: await resolve(medium.musp) },
  };
}

/**
 * Reads a YAML or JSON setup, and the maps and mask that it names. `openMap` gets each of their
 * paths as the file writes it, which is relative to the setup.
 *
 * @example
 * const { setup } = await readSetup(source, async (path) => sourceFromBlob(path, files[path]));
 */
export async function readSetup(source: Source, openMap: OpenMap): Promise<SetupFile> {
  const findings = new Findings({});
  const written = await readWrittenSetup(source);
  const setup = await concerning(source.name, () => resolveMaps(written, openMap, findings));
  return { setup, ...findings.remarks() };
}
