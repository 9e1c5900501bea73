// Files, examples and saved settings come into the session.
import { compareNaturally } from "../../io/frame-names.js";
import { tidy } from "../../core/paths.js";
import { withoutExample, withoutItems, withRole } from "./edits.js";
import { merged, rootOf, type ProjectFile } from "./files.js";
import type { Item } from "./items.js";
import { withMovesFollowed } from "./moved.js";
import { SCREEN_NAMES, type Acquisitions, type Role, type ScreenName } from "./project.js";
import { projectOf } from "./resolve.js";
import { chosenPaths, filesIn, overruleKey, withChoices } from "./session.js";
import type { Choices, Session } from "./session.js";

export interface SortedFiles {
  files: readonly ProjectFile[];
  items: readonly Item[];
}

/** Saved settings or an example, with the files that the app made for them. */
export interface Preset extends SortedFiles {
  choices: Partial<Record<ScreenName, Choices>>;
  unused: readonly string[];
  /** The file that it was read from. */
  path?: string;
}

export interface Opened extends SortedFiles {
  /** The settings among the files, unless there are several. */
  preset?: Preset;
}

const byPath = (a: { path: string }, b: { path: string }) =>
  compareNaturally(a.path, b.path) || (a.path < b.path ? -1 : 1);

export function withAdded(session: Session, { files, items }: SortedFiles): Session {
  return {
    ...session,
    files: merged(session.files, files).sort(byPath),
    items: merged(session.items, items).sort(byPath),
  };
}

function adopted(open: Choices, given: Choices, screen: ScreenName): Choices {
  const { shown, manifest, paths = [] } = given;
  const overruledFor = overruleKey(given, screen);
  if (given.isExample) return { ...given, overruledFor, own: open.isExample ? open.own : open };
  const savedFor = [shown ?? [], manifest || [], paths].flat();
  return { ...given, overruledFor, ...(savedFor.length > 0 && { savedFor }) };
}

/** A preset takes the place of the choices on each screen that it has some for. */
export function withPreset(before: Session, preset: Preset): Session {
  const parts = SCREEN_NAMES.flatMap((screen) => {
    const given = preset.choices[screen];
    return given ? [{ screen, given }] : [];
  });
  const session = parts.reduce(
    (all, { screen, given }) => withChoices(all, screen, (open) => adopted(open, given, screen)),
    withAdded(before, preset),
  );
  return {
    ...session,
    // What the app made is never guessed at, since it belongs to its own settings.
    unused: [
      ...new Set([...before.unused, ...preset.unused, ...preset.items.map(({ path }) => path)]),
    ],
    settingsPath: preset.path ?? before.settingsPath,
  };
}

/** A setup that is opened again may have been edited, so it takes the place of the app's copies. */
function withoutCopiesOf(before: Session, replaced: readonly Item[]): Session {
  return before.items.reduce((session, { path, copyOf }) => {
    if (copyOf === undefined || !replaced.some((item) => item.path === copyOf)) return session;
    const restored = withChoices(session, "tomography", (choices) =>
      choices.setup === path ? { ...choices, setup: copyOf } : choices,
    );
    return withoutItems(restored, [path]);
  }, before);
}

/** A folder takes the whole place of its namesake, or the frames of the two would make one stack. */
function withFiles(before: Session, sorted: SortedFiles): Session {
  const roots = new Set(sorted.files.map(({ path }) => rootOf(path)));
  // What the app made beside a setup is not in the setup's folder on disk.
  const made = new Set(before.files.flatMap(({ path, isMade }) => (isMade ? path : [])));
  const isKept = ({ path }: { path: string }) => !roots.has(rootOf(path)) || made.has(path);
  const kept = { files: before.files.filter(isKept), items: before.items.filter(isKept) };
  const replaced = before.items.filter((item) => !isKept(item));
  // Whoever overruled a refusal has not seen the new content.
  const unseen = SCREEN_NAMES.filter((screen) =>
    replaced.some(({ path }) =>
      before.choices[screen].overruledFor?.includes(JSON.stringify(path)),
    ),
  );
  return unseen.reduce(
    (all, screen) =>
      withChoices(all, screen, (choices) => ({ ...choices, overruledFor: undefined })),
    withoutCopiesOf(withAdded({ ...before, ...kept }, sorted), replaced),
  );
}

/** Turns a screen to the new acquisitions. They end its example, which takes other new files. */
function facing(before: Session, screen: ScreenName, fresh: ReadonlySet<string>): Session {
  const { isExample, setAside = [] } = before.choices[screen];
  const isNew = (path: string) => fresh.has(tidy(path)) && !setAside.includes(tidy(path));
  const session = withoutExample(before, screen);
  const project = projectOf(session);
  const { paths, study } = project[screen] as Acquisitions;
  const rows = study?.rows.map(({ path }) => path) ?? [];
  const arrived = [
    ...rows.filter((path) => isNew(path) || isNew(study?.manifest ?? "")),
    ...paths.filter(isNew),
  ];
  if (arrived.length > 0) {
    const { savedFor = [] } = withMovesFollowed(session).choices[screen];
    const areSavedRows = savedFor.includes(study?.manifest ?? "") && rows.some(isNew);
    const isAwaited = areSavedRows || savedFor.some(isNew);
    // With no choice, the screen shows its first acquisition, a stack before a table.
    const isAllNew = arrived.length === rows.length + paths.length;
    return withChoices(session, screen, (choices) => ({
      ...choices,
      shown: isAwaited ? choices.savedFor?.[0] : isAllNew ? undefined : arrived[0],
    }));
  }
  if (!isExample) return before;
  const chosen = new Set(chosenPaths(before));
  return project.assignments
    .filter((each) => each.screen === screen && isNew(each.path) && !chosen.has(each.path))
    .reduce((all, { path, ...role }) => withRole(all, path, role), before);
}

/** Opens files. Only with a `role` is anything chosen for them. */
export function withOpened(before: Session, opened: Opened, role?: Role): Session {
  const session = withFiles(before, opened);
  const paths = opened.items.map(({ path }) => path);
  if (role) {
    const given = role.slot === "input" ? paths.toReversed() : paths.slice(0, 1);
    return given.reduce((all, path) => withRole(all, path, role), session);
  }
  const faced = SCREEN_NAMES.filter((screen) => screen !== "phantom").reduce(
    (all, screen) => facing(all, screen, new Set(paths)),
    session,
  );
  return opened.preset ? withPreset(faced, opened.preset) : faced;
}

/** The screen on which the most important of these paths has its role. */
export function screenFor(session: Session, paths: readonly string[]): ScreenName | undefined {
  const project = projectOf(session);
  const roles = project.assignments.filter(({ path }) => paths.includes(path));
  const showing = SCREEN_NAMES.find((screen) => {
    const { shown } = project[screen] as Partial<Acquisitions>;
    return shown !== undefined && paths.includes(tidy(shown));
  });
  return showing ?? roles.at(0)?.screen;
}

/** The first screen for which a preset has data, or else any choice. */
export function screenOfPreset({ choices }: Preset): ScreenName | undefined {
  const given = SCREEN_NAMES.filter((screen) => choices[screen]);
  const hasFiles = (screen: ScreenName) => filesIn(choices[screen] as Choices, screen).length > 0;
  return given.find((screen) => choices[screen]?.shown) ?? given.find(hasFiles) ?? given.at(0);
}
