import { Findings, type Catalogue } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { pairName, type Pair } from "../../tomography/curves/types.js";

const MESSAGES = {
  "fibres-from-file": (v: { faceZ?: number }) =>
    `The fibres' positions are those of the curves' file${v.faceZ === undefined ? "" : `, and were put on the face z = ${v.faceZ}`}.`,
  "fibres-contradicted": (v: { pair: Pair; setupMm: number; fileMm: number }) =>
    `The fibres of ${pairName(v.pair)} are ${v.setupMm.toFixed(1)} mm apart in the setup, which was used, but ${v.fileMm.toFixed(1)} mm in the curves' file. Check their order and units.`,
  "distances-missing": () =>
    words`The curves' file does not say where its fibres are. Give ${option("distancesMm")}, with one length for each curve.`,
  "acquisitions-unmatched": () =>
    "The wavelengths have different numbers of acquisitions, so haemoglobin is not reported.",
  "rois-overlap": () => "Where ROIs overlap, the later one was used.",
  "rois-on-grid": (v: { width: number; height: number }) =>
    `The ROIs were taken to be drawn on the maps' ${v.width} × ${v.height} samples.`,
  // These name flags of dot reconstruct, which are no options of dot unmix.
  "absorption-not-imaged": (v: { folder: string }) =>
    `${v.folder} was made with --unknowns musp, so its μa is the same everywhere. Reconstruct μa too.`,
  "regions-differ": () =>
    "The results were not given the same --regions, so no region is reported.",
  "layers-differ": () => "The fits were not given the same --layers, so no layer is reported.",
} satisfies Catalogue;

/** What the dot commands find in their files, beside what the library does. */
export class DotFindings extends Findings<typeof MESSAGES> {
  constructor(force?: boolean) {
    super(MESSAGES, force);
  }
}
