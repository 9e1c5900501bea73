// All that undo restores: the open files and the user's choices. It is replaced and never changed,
// and it holds no guess.
import type { TypedSettings } from "../../commands/options.js";
import type { ProjectFile } from "./files.js";
import type { Item } from "./items.js";
import { EMPTY_SCREENS, keeping, SCREEN_NAMES, type Role, type ScreenName } from "./project.js";
import { namesFile, optionOf, ROLES } from "./roles.js";

/**
 * What was chosen on one screen, beside its drawings and the like. A role that is absent is open to
 * a guess, and one that is `""` was set to None. A path need not be open.
 */
export interface Choices {
  settings: TypedSettings;
  paths?: readonly string[];
  shown?: string;
  row?: number;
  manifest?: string;
  setup?: string;
  source?: string;
  /** The acquisitions that these were saved with, the shown one first. */
  savedFor?: readonly string[];
  /** The files for which `force` was given. */
  overruledFor?: string;
  isExample?: boolean;
  /** Under an example: the user's own choices, which come back when it ends. */
  own?: Choices;
  /** Of a saved example: the user's files that were open beside it, and so do not end it. */
  setAside?: readonly string[];
}

export interface Session {
  files: readonly ProjectFile[];
  items: readonly Item[];
  choices: Readonly<Record<ScreenName, Choices>>;
  /** Paths that get no guess. */
  unused: readonly string[];
  /** The saved settings that were applied last. */
  settingsPath?: string;
}

export const EMPTY_SESSION: Session = { files: [], items: [], choices: EMPTY_SCREENS, unused: [] };

export function textOf(choices: Choices, role: Role): string | undefined {
  const holder = optionOf(role) ? choices.settings : choices;
  return (holder as Partial<TypedSettings>)[role.slot];
}

export function withText(choices: Choices, role: Role, text: string | undefined): Choices {
  const { slot } = role;
  if (!optionOf(role)) return { ...choices, [slot]: text };
  const others = keeping(choices.settings, (flag) => flag !== slot);
  return { ...choices, settings: text === undefined ? others : { ...others, [slot]: text } };
}

export function withChoices(
  session: Session,
  screen: ScreenName,
  change: (choices: Choices) => Choices,
): Session {
  const changed = change(session.choices[screen]);
  if (changed === session.choices[screen]) return session;
  return { ...session, choices: { ...session.choices, [screen]: changed } };
}

/** The roles that take one file each. */
export const singleRolesOf = (screen: ScreenName) =>
  ROLES.filter((role) => role.screen === screen && role.slot !== "input");

/** The files that these choices name, each with its role. */
export function filesIn(choices: Choices, screen: ScreenName): (Role & { path: string })[] {
  const singles = singleRolesOf(screen).flatMap((role) => {
    const path = textOf(choices, role);
    return namesFile(role, path) ? [{ ...role, path }] : [];
  });
  return [...(choices.paths ?? []).map((path) => ({ screen, slot: "input", path })), ...singles];
}

/** Every path that the user has given a role on these screens, also under an example. */
export function chosenPaths({ choices }: Session, screens = SCREEN_NAMES): string[] {
  const pathsIn = (each: Choices | undefined, screen: ScreenName): string[] =>
    each ? [...filesIn(each, screen).map(({ path }) => path), ...pathsIn(each.own, screen)] : [];
  return screens.flatMap((screen) => pathsIn(choices[screen], screen));
}

/** Whoever overrules a refusal has seen these files, and no others. A study is overruled whole. */
export function overruleKey(choices: Choices, screen: ScreenName): string {
  const companions = filesIn({ ...choices, paths: [] }, screen).map(({ path }) => path);
  return JSON.stringify([choices.manifest || choices.shown, ...companions]);
}
