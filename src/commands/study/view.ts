import type { ColourMapName, Range } from "../../figures/index.js";
import type { Source } from "../../io/source.js";
import type { OutputFile } from "../../reports/output-file.js";
import type { Summary } from "../summary.js";

/** How a quantity is shown. */
interface Display {
  /** With its unit, such as `pO₂ (mmHg)`. */
  label: string;
  /** From the stored unit to the one in `label`. Default 1. */
  unitFactor?: number;
}

/** A map in a result's main figures. */
export interface StudyMap extends Display {
  /** Maps with the same key share a colour range, so it differs where their stored units do. */
  key: string;
  colourMap: ColourMapName;
  /** What suits this result alone, in the stored unit. */
  range: Range;
}

/** A column of `regions.csv` that the overview plots. */
export interface Measure extends Display {
  column: string;
  errorColumn?: string;
}

export interface Redrawn {
  /** The main figures whose ranges have changed, under the names that they had. */
  files: OutputFile[];
  /** The summary's fields that change with them. */
  fields: Record<string, unknown>;
  /** The first map as a bare PNG, `THUMBNAIL_PIXELS` along its longer side. */
  thumbnail: Uint8Array;
}

export const THUMBNAIL_PIXELS = 320;

export const isSameRange = (a: Range, b: Range) => a[0] === b[0] && a[1] === b[1];

/** What a study needs to know about one command's stored results. */
export interface StudyView {
  /** None for a result without maps. */
  maps(summary: Summary): StudyMap[];
  measures(summary: Summary): Measure[];
  /** Draws the main figures again, with one of `ranges` for each of `maps`. */
  redraw(
    summary: Summary,
    openOutput: (name: string) => Promise<Source>,
    ranges: readonly Range[],
  ): Promise<Redrawn>;
}
