// What a command has once a stack and its companions are open.
import type { Stack } from "../../core/images.js";
import type { Series } from "../../io/series.js";
import type { SeriesGeometry } from "../../reports/oxygen/geometry.js";
import type { Quantity } from "../../reports/oxygen/quantity.js";
import { OxygenFindings } from "./messages.js";
import type { OxygenValues } from "./options.js";
import type { LibraryOptions } from "./settings.js";

/** A stack with all that goes with it, ready for `estimatePoint`. */
export interface Acquisition {
  path: string;
  quantity: Quantity;
  /** As typed, and then as the file states them. */
  values: OxygenValues;
  /** What the file holds. */
  series: Series;
  /** Of the maps, which with `enFace` differs from that of the frames. */
  geometry: SeriesGeometry;
  options: LibraryOptions;
  /** What reading the files has to tell. */
  findings: OxygenFindings;
  /** The frames of one map, counted from 0. */
  readPoint(point: number): Promise<Stack>;
  /** The `blank` option that goes with those frames. */
  readBlank(point: number): Promise<Stack | undefined>;
}
