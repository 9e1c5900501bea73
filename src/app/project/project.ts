// All of the user's work, as plain data that is replaced and never changed.
import type { Range } from "../../figures/figure.js";
import type { PlainRoi } from "../../io/roi/encode.js";
import type { Settings } from "../../jobs/options.js";
import type { SmoothingMethod } from "../../lifetime/smoothing/types.js";
import type { Setup } from "../../tomography/setup/types.js";
import type { ProjectFile } from "./files.js";

export const SETTINGS_PROGRAM = "lumitau app";
export const SETTINGS_FORMAT_VERSION = 1;

/** Stacks or curves that share their settings. */
export interface Acquisitions {
  paths: readonly string[];
  shown?: string;
  manifest?: string;
  /** Those of the shown acquisition, with its files and with what a manifest gives it. */
  settings: Settings;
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
  settings: Settings;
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
export type SavedSettings = Partial<Screens>;

export interface Project extends Screens {
  files: readonly ProjectFile[];
}

export const EMPTY_PROJECT: Project = {
  files: [],
  oxygen: { paths: [], settings: {}, drawn: [], ranges: {} },
  tomography: { paths: [], settings: {} },
  phantom: { settings: {} },
  probe: { paths: [], settings: {} },
  unmix: { paths: [], settings: {} },
};

/** Empty text takes a setting away. */
export function withSetting(settings: Settings, flag: string, text: string): Settings {
  const { [flag]: _, ...others } = settings;
  return text === "" ? others : { ...settings, [flag]: text };
}

export function withAcquisitions<Part extends Acquisitions>(
  part: Part,
  paths: readonly string[],
): Part {
  // Whoever overruled a refusal has not seen this data yet.
  const settings = part.paths.length > 0 ? withSetting(part.settings, "force", "") : part.settings;
  return { ...part, settings, paths: [...new Set([...part.paths, ...paths])], shown: paths[0] };
}

export function formatSettings({ oxygen, tomography, phantom }: Project): string {
  const saved = {
    formatVersion: SETTINGS_FORMAT_VERSION,
    program: SETTINGS_PROGRAM,
    oxygen,
    tomography,
    phantom,
  };
  return `${JSON.stringify(saved, (key, value: unknown) => (key === "isExample" ? undefined : value), 2)}\n`;
}
