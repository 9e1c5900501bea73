import { LumitauError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import type { NumericArray, Volume } from "../../core/images.js";
import { option, words } from "../../core/message.js";
import { readRegions } from "../../io/regions.js";
import { readDomainMap } from "../../io/setup.js";
import type { Problem } from "../../tomography/domain/problem.js";
import type { Open } from "../open.js";
import { DotFindings } from "./messages.js";

/** Known anatomy, with the names that its file gives its labels. */
export interface Anatomy {
  labels: Volume<NumericArray>;
  names?: Record<number, string>;
}

/** Reads a label image, or ImageJ ROIs that were drawn on a 2D result's maps. */
export async function readAnatomy(
  path: string,
  open: Open,
  { setup, grid }: Problem,
  findings: DotFindings,
): Promise<Anatomy> {
  if (!/\.(roi|zip)$/i.test(path))
    return { labels: await readDomainMap(path, open, setup, findings) };
  const [width, height, depth] = grid.shape;
  if (depth > 1) {
    const fault = words`ROIs are flat, but the setup is 3D. Give ${option("regions")} a label volume.`;
    throw new LumitauError("invalid-input", fault, { subject: path });
  }
  const own = new DotFindings();
  const onWarning = (_: string, warning: Finding) => own.add([warning]);
  const regions = await readRegions(await open(path), { width, height, onWarning });
  const data = new Uint16Array(width * height);
  for (const [index, { pixels }] of regions.entries()) {
    if (pixels.some((pixel) => data[pixel] > 0)) own.note("rois-overlap");
    for (const pixel of pixels) data[pixel] = index + 1;
  }
  own.note("rois-on-grid", { width, height });
  findings.add(own.list, path);
  const names = Object.fromEntries(regions.map(({ name }, index) => [index + 1, name]));
  return { labels: { data, width, height, depth }, names };
}
