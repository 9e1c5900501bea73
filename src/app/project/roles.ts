// Every role that a file can have. Those of flags come from the commands' tables of options.
import { SIMULATE_OPTIONS } from "../../jobs/dot/options.js";
import { UNMIX_OPTIONS } from "../../jobs/dot/unmix-command.js";
import { isPath, type Option, type OptionTable } from "../../jobs/options.js";
import { OXYGEN_OPTIONS } from "../../jobs/oxygen/options.js";
import { PROBE_FIT_OPTIONS } from "../../jobs/probe/command.js";
import { TOMOGRAPHY_OPTIONS } from "../tomography/options.js";
import type { Role, ScreenName } from "./project.js";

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

export function optionOf({ screen, slot }: Role): Option | undefined {
  return Object.values(SCREEN_ROLES[screen].options).find(({ flag }) => flag === slot);
}

export function rolesOf(screen: ScreenName): Role[] {
  const { options, arguments: named } = SCREEN_ROLES[screen];
  const flags = Object.values(options).flatMap(({ kind, flag }) =>
    kind.endsWith("file") ? flag : [],
  );
  return [...Object.keys(named), ...flags].map((slot) => ({ screen, slot }));
}

export const labelOf = (role: Role) =>
  optionOf(role)?.label ?? SCREEN_ROLES[role.screen].arguments[role.slot];

export const isSameRole = (a: Role, b: Role) => a.screen === b.screen && a.slot === b.slot;

/** Whether this text in a role's control is a path. A dark level is not. */
export function namesFile(role: Role, text: string | undefined): text is string {
  const option = optionOf(role);
  return text !== undefined && text !== "" && (!option || isPath(option, text));
}
