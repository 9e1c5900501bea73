// What an open file or folder was found to hold. It depends on nothing else that is open.
import type { TextTable } from "../../io/table/index.js";
import type { Setup } from "../../tomography/setup/types.js";

export const KINDS = {
  stack: "Stack",
  image: "Image",
  regions: "ImageJ ROIs",
  decays: "Decays",
  /** A response, a fluorescence decay and a time of flight look alike. */
  curve: "One curve",
  curves: "Time-of-flight curves",
  /** Bins with no unit of time. */
  counts: "Counts",
  points: "Positions",
  probe: "Probe",
  /** It serves `probe fit`, and is a probe too. */
  "probe-table": "Probe's table",
  calibration: "Calibration points",
  setup: "Setup",
  manifest: "Manifest",
  result: "Result",
  settings: "Saved settings",
  table: "Table",
  unreadable: "Unreadable",
};

export type Kind = keyof typeof KINDS;

export interface Item {
  path: string;
  kind: Kind;
  /** More about its kind, in a few words. */
  detail?: string;
  /** Of a folder: the files in it that make one input together. */
  parts?: readonly string[];
  /** The paths that it names: a setup's maps, a manifest's files, or a summary's outputs. */
  uses?: readonly string[];
  manifest?: { screen: "oxygen" | "tomography"; table: TextTable; acquisitions: readonly string[] };
  /** Of a setup: as it is written. */
  setup?: Setup<string>;
  /** Of a setup that the app copied to change it: the path of the original. */
  copyOf?: string;
  /** Of a result: whether `dot unmix` can take it. */
  isUnmixable?: boolean;
  /** Why it cannot be read. */
  fault?: string;
}
