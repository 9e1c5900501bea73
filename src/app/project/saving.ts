// Writes the settings file, which `worker/saved-settings.ts` reads.
import { strFromU8 } from "fflate";
import { existsAmong, type ProjectFile } from "./files.js";
import { withMovesFollowed } from "./moved.js";
import { EMPTY_SCREENS, SCREEN_NAMES, type Acquisitions, type Project } from "./project.js";
import type { ScreenName } from "./project.js";
import { projectOf } from "./resolve.js";
import { singleRolesOf, textOf, withText, type Choices, type Session } from "./session.js";

export const SETTINGS_PROGRAM = "lumitau app";
export const SETTINGS_FORMAT_VERSION = 2;

/** Whether a screen's choices say anything. If not, opening them leaves that screen as it is. */
export function hasContent(choices: object): boolean {
  const isFilled = (value: unknown) =>
    typeof value === "object" ? Object.keys(value ?? {}).length > 0 : value !== undefined;
  return Object.values(choices).some(isFilled);
}

/** A screen's choices, with the guesses in force written down as choices too. */
function savedChoices(session: Session, project: Project, screen: ScreenName): Choices {
  const { savedFor, overruledFor: _, own: __, ...chosen } = session.choices[screen];
  if (screen === "phantom") return chosen;
  const {
    paths,
    shown = savedFor?.at(0),
    row,
    manifest,
    study,
    settings,
  } = project[screen] as Acquisitions;
  const exists = existsAmong(session.files);
  const isReused = paths.length > 0 && !savedFor?.some(exists);
  const awaited = isReused ? [] : (chosen.paths ?? []).filter((path) => !paths.includes(path));
  const base: Choices = {
    ...chosen,
    paths: [...paths, ...awaited],
    shown,
    row,
    manifest: manifest ?? (chosen.manifest === "" ? "" : undefined),
    ...(chosen.isExample && { setAside: session.items.map(({ path }) => path) }),
  };
  const guesses = project.assignments.filter((each) => each.screen === screen && each.isGuess);
  const filled = singleRolesOf(screen).reduce((all, role) => {
    const guess = guesses.find(({ slot }) => slot === role.slot);
    return withText(all, role, guess?.path ?? textOf(all, role));
  }, base);
  // An overrule that has lapsed stays so.
  const { force } = study?.shared.settings ?? settings;
  return "force" in filled.settings ? withText(filled, { screen, slot: "force" }, force) : filled;
}

async function embedded({ path, blob }: ProjectFile) {
  return { path, base64: btoa(strFromU8(new Uint8Array(await blob.arrayBuffer()), true)) };
}

/** It names the user's files and examples, and holds the other files that the app has made. */
export async function formatSettings(given: Session): Promise<string> {
  const session = withMovesFollowed(given);
  const project = projectOf(session);
  const made = session.files.filter(({ isMade }) => isMade);
  const screens = SCREEN_NAMES.map((screen) => [
    screen,
    { ...EMPTY_SCREENS[screen], ...savedChoices(session, project, screen) },
  ]);
  const saved = {
    formatVersion: SETTINGS_FORMAT_VERSION,
    program: SETTINGS_PROGRAM,
    ...(Object.fromEntries(screens) as object),
    unused: session.unused,
    examples: [...new Set(made.flatMap(({ example }) => example ?? []))],
    made: await Promise.all(made.filter(({ example }) => !example).map(embedded)),
  };
  return `${JSON.stringify(saved, undefined, 2)}\n`;
}
