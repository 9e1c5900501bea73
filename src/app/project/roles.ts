// Every role that a file can have. Those of flags come from the commands' tables of options.
import { SIMULATE_OPTIONS } from "../../commands/dot/options.js";
import { UNMIX_OPTIONS } from "../../commands/dot/unmix-options.js";
import { isPath, type OptionTable } from "../../commands/options.js";
import { OXYGEN_OPTIONS } from "../../commands/oxygen/options.js";
import { PROBE_FIT_OPTIONS } from "../../commands/probe/options.js";
import { TOMOGRAPHY_OPTIONS } from "../tomography/options.js";
import { SCREEN_NAMES, type Role, type ScreenName } from "./project.js";

interface ScreenRoles {
  title: string;
  options: OptionTable;
  /** The labels of its roles that are no flags. */
  arguments: Record<string, string>;
}

export const SCREEN_ROLES: Record<ScreenName, ScreenRoles> = {
  oxygen: {
    title: "Oxygen",
    options: OXYGEN_OPTIONS,
    arguments: { input: "Stack", manifest: "Manifest" },
  },
  tomography: {
    title: "Tomography",
    options: TOMOGRAPHY_OPTIONS,
    arguments: { input: "Measured curves", setup: "Setup", manifest: "Manifest" },
  },
  probe: { title: "Probe", options: PROBE_FIT_OPTIONS, arguments: { input: "Calibration table" } },
  unmix: { title: "Absorbers", options: UNMIX_OPTIONS, arguments: { input: "Result to unmix" } },
  phantom: {
    title: "Phantom",
    options: SIMULATE_OPTIONS,
    arguments: { source: "Setup to draw on" },
  },
};

const OPTIONS_BY_FLAG = new Map(
  Object.entries(SCREEN_ROLES).map(([screen, { options }]) => [
    screen,
    new Map(Object.values(options).map((option) => [option.flag, option])),
  ]),
);

export const optionOf = ({ screen, slot }: Role) => OPTIONS_BY_FLAG.get(screen)?.get(slot);

export const ROLES: readonly Role[] = SCREEN_NAMES.flatMap((screen) => {
  const { options, arguments: named } = SCREEN_ROLES[screen];
  const files = Object.values(options).filter(({ kind }) => kind.endsWith("file"));
  return [...Object.keys(named), ...files.map(({ flag }) => flag)].map((slot) => ({
    screen,
    slot,
  }));
});

export const roleLabel = (role: Role) =>
  optionOf(role)?.label ?? SCREEN_ROLES[role.screen].arguments[role.slot];

export const isSameRole = (a: Role, b: Role) => a.screen === b.screen && a.slot === b.slot;

/** Whether this text in a role's control is a path. A dark level is not. */
export function namesFile(role: Role, text: string | undefined): text is string {
  const option = optionOf(role);
  return text !== undefined && text !== "" && (!option || isPath(option, text));
}
