// The project as the screens read it: plain data, which `resolve.ts` works out from the session.
import type { Range } from "../../figures/figure.js";
import type { PlainRoi } from "../../io/roi/encode.js";
import type { TextTable } from "../../io/table/index.js";
import type { Finding } from "../../core/finding.js";
import type { TypedSettings } from "../../commands/options.js";
import type { SmoothingMethod } from "../../lifetime/smoothing/types.js";
import type { Setup } from "../../tomography/setup/types.js";
import type { ProjectFile } from "./files.js";

/** One acquisition of a manifest. */
export interface StudyEntry {
  /** Its place among the study's rows. */
  index: number;
  path: string;
  /** Its cells that are no paths, such as its animal. */
  labels: readonly string[];
  /** What the manifest gives it, which beats the shared settings. */
  own: TypedSettings;
  setup?: string;
}

export interface OpenStudy {
  manifest: string;
  table: TextTable;
  rows: readonly StudyEntry[];
  /** Absent while an acquisition is shown that the manifest does not list. */
  shown?: StudyEntry;
  /** What holds for the rows that have none of their own. */
  shared: { settings: TypedSettings; setup?: string; drawn?: readonly PlainRoi[] };
  findings: readonly Finding[];
}

/** Stacks or curves that share their settings. */
export interface Acquisitions {
  /** A study's rows are not among them. */
  paths: readonly string[];
  shown?: string;
  /** Which row is shown, since a manifest may list a file twice. */
  row?: number;
  manifest?: string;
  study?: OpenStudy;
  /** Those of the shown acquisition, with its files and with what a manifest gives it. */
  settings: TypedSettings;
  /** Its settings suit no other data. */
  isExample?: boolean;
}

export interface OxygenWork extends Acquisitions {
  drawn: readonly PlainRoi[];
  /** Colour ranges that the user chose, by map, in that map's stored unit. */
  ranges: Readonly<Record<string, Range>>;
  compared?: SmoothingMethod;
}

export interface TomographyWork extends Acquisitions {
  setup?: string;
}

export interface PhantomWork {
  /** The setup file that it starts from. */
  source?: string;
  /** The setup as it has been edited. */
  drawn?: Setup<string>;
  settings: TypedSettings;
}

export interface Screens {
  oxygen: OxygenWork;
  tomography: TomographyWork;
  phantom: PhantomWork;
  /** Tables of lifetimes at known pO2, for `probe fit`. */
  probe: Acquisitions;
  /** Folders that `dot fit` or `dot reconstruct` wrote, which `dot unmix` takes together. */
  unmix: Acquisitions;
}

export type ScreenName = keyof Screens;

/** What a file is used as. `slot` is a flag, or else `input`, `setup`, `manifest` or `source`. */
export interface Role {
  screen: ScreenName;
  slot: string;
}

export interface Assignment extends Role {
  path: string;
  isGuess: boolean;
}

/** An empty role, with the files that look right for it but are not certain enough to be used. */
export interface OpenQuestion extends Role {
  paths: readonly string[];
}

export interface Project extends Screens {
  files: readonly ProjectFile[];
  assignments: readonly Assignment[];
  questions: readonly OpenQuestion[];
}

export const EMPTY_SCREENS: Screens = {
  oxygen: { paths: [], settings: {}, drawn: [], ranges: {} },
  tomography: { paths: [], settings: {} },
  probe: { paths: [], settings: {} },
  unmix: { paths: [], settings: {} },
  phantom: { settings: {} },
};

export const SCREEN_NAMES = Object.keys(EMPTY_SCREENS) as ScreenName[];

export const EMPTY_PROJECT: Project = {
  ...EMPTY_SCREENS,
  files: [],
  assignments: [],
  questions: [],
};

export function keeping(settings: TypedSettings, keep: (flag: string) => boolean): TypedSettings {
  return Object.fromEntries(Object.entries(settings).filter(([flag]) => keep(flag)));
}

/** Empty text takes a setting away. */
export function withSetting(settings: TypedSettings, flag: string, text: string): TypedSettings {
  return text === "" ? keeping(settings, (each) => each !== flag) : { ...settings, [flag]: text };
}
