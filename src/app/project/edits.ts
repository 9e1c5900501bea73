// The user's choices, each from one session to the next.
import type { TypedSettings } from "../../commands/options.js";
import { tidy } from "../../core/paths.js";
import { filesAt } from "./files.js";
import { withMovesFollowed } from "./moved.js";
import { EMPTY_SCREENS, SCREEN_NAMES } from "./project.js";
import type { Acquisitions, Project, Role, ScreenName, Screens } from "./project.js";
import { projectOf } from "./resolve.js";
import { isSameRole, namesFile, SCREEN_ROLES } from "./roles.js";
import { chosenPaths, filesIn, overruleKey, withChoices, withText } from "./session.js";
import type { Choices, Session } from "./session.js";

export function withoutExample(session: Session, screen: ScreenName): Session {
  return withChoices(session, screen, (choices) =>
    choices.isExample ? (choices.own ?? EMPTY_SCREENS[screen]) : choices,
  );
}

function withoutFiles(session: Session, isGone: (path: string) => boolean): Session {
  const gone = session.items.filter(({ path }) => isGone(path));
  const paths = new Set(gone.flatMap(({ path, parts = [path] }) => parts));
  return {
    ...session,
    files: session.files.filter(({ path }) => !paths.has(path)),
    items: session.items.filter((item) => !gone.includes(item)),
    unused: session.unused.filter((path) => !isGone(path)),
  };
}

/** An example ends with its last acquisition, and its files go once nothing uses them. */
export function withoutEndedExamples(before: Session): Session {
  const ended = SCREEN_NAMES.filter((screen) => before.choices[screen].paths?.length === 0);
  const session = ended.reduce(withoutExample, before);
  const used = new Set(filesAt(chosenPaths(session), session.files).map(({ example }) => example));
  const spare = session.files.filter(({ example }) => example !== undefined && !used.has(example));
  const paths = new Set(spare.map(({ path }) => path));
  return paths.size > 0 ? withoutFiles(session, (path) => paths.has(path)) : session;
}

/** Takes these files out of the roles that they were given on these screens. */
function released(session: Session, isMeant: (path: string) => boolean, screens: ScreenName[]) {
  const without = (choices: Choices, screen: ScreenName): Choices => {
    const held = filesIn(choices, screen).filter(({ path }) => isMeant(tidy(path)));
    const freed = held.reduce(
      (all, role) =>
        role.slot === "input"
          ? { ...all, paths: all.paths?.filter((path) => path !== role.path) }
          : withText(all, role, undefined),
      choices,
    );
    const own = choices.own && without(choices.own, screen);
    return own === choices.own ? freed : { ...freed, own };
  };
  return screens.reduce(
    (all, screen) => withChoices(all, screen, (choices) => without(choices, screen)),
    session,
  );
}

const OWNING_SCREENS = SCREEN_NAMES.filter((screen) => screen !== "phantom");

/** Gives a file this role in place of any other. The phantom only borrows its files. */
export function withRole(given: Session, path: string, role: Role): Session {
  const before = withMovesFollowed(given);
  const { screen, slot } = role;
  if (screen === "phantom") {
    // What was drawn belongs to the domain that it was drawn on.
    const afresh = slot === "source" && { drawn: undefined };
    return withChoices(before, screen, (choices) => ({
      ...withText(choices, role, path),
      ...afresh,
    }));
  }
  // An example's dark frame or reference would spoil the user's own data.
  const isOwn = !before.files.some((file) => file.path === path && file.isMade);
  const isData = slot === "input" || slot === "manifest";
  const base = isOwn && isData ? withoutExample(before, screen) : before;
  const session = released(base, (each) => each === tidy(path), OWNING_SCREENS);
  return withChoices(session, screen, (choices) =>
    slot === "input"
      ? { ...choices, paths: [...(choices.paths ?? []), path], shown: path }
      : { ...withText(choices, role, path), ...(slot === "manifest" && { shown: undefined }) },
  );
}

/** Leaves a file open and unused. Its role stays empty, so no other file is guessed into it. */
export function withoutRole(given: Session, path: string): Session {
  const before = withMovesFollowed(given);
  const held = projectOf(before).assignments.filter((each) => each.path === path);
  const session = held
    .filter(({ slot }) => slot !== "input")
    .reduce(
      (all, role) => withChoices(all, role.screen, (choices) => withText(choices, role, "")),
      released(before, (each) => each === path, SCREEN_NAMES),
    );
  return { ...session, unused: [...new Set([...session.unused, path])] };
}

/** Closes the files and folders at these paths, and forgets the roles that they were given. */
export function withoutItems(given: Session, paths: readonly string[]): Session {
  const session = withMovesFollowed(given);
  const gone = new Set(paths);
  const isGone = (path: string) => gone.has(path);
  const forgetting = (all: Session, screen: ScreenName) =>
    withChoices(all, screen, (choices) => {
      const left = choices.savedFor?.filter((path) => !isGone(tidy(path)));
      if (left?.length === choices.savedFor?.length) return choices;
      return { ...choices, savedFor: left?.length ? left : undefined };
    });
  const freed = SCREEN_NAMES.reduce(forgetting, released(session, isGone, SCREEN_NAMES));
  return withoutFiles(freed, isGone);
}

function withControl(session: Session, project: Project, role: Role, text?: string): Session {
  if (namesFile(role, text)) return withRole(session, text, role);
  const hadFile = project.assignments.some((each) => isSameRole(each, role));
  const afresh = role.slot === "source" && { drawn: undefined };
  return withChoices(session, role.screen, (choices) => ({
    ...withText(choices, role, text ?? (hadFile ? "" : undefined)),
    ...afresh,
  }));
}

function withOverrule(session: Session, screen: ScreenName): Session {
  const { study, ...part } = projectOf(session)[screen] as Acquisitions;
  const overruledFor = overruleKey({ ...part, ...study?.shared }, screen);
  return withChoices(session, screen, (choices) => ({ ...choices, overruledFor }));
}

/** Records how a screen's part of `project` was changed. What stays as it was stays a guess. */
export function withChanges<Name extends ScreenName>(
  before: Session,
  project: Project,
  screen: Name,
  changes: Partial<Screens[Name]>,
): Session {
  const seen: Choices = project[screen];
  const { settings = seen.settings, paths, ...rest } = changes as Partial<Choices>;
  const named = Object.keys(SCREEN_ROLES[screen].arguments).filter((slot) => slot in rest);
  const flags = new Set([...Object.keys(seen.settings), ...Object.keys(settings)]);
  const [was, is] = [
    { ...seen, ...seen.settings },
    { ...rest, ...settings },
  ] as unknown as Partial<TypedSettings>[];
  const slots = [...named, ...flags].filter((slot) => was[slot] !== is[slot]);
  let session = slots.reduce(
    (all, slot) => withControl(all, project, { screen, slot }, is[slot]),
    before,
  );
  for (const path of paths?.filter((each) => !seen.paths?.includes(each)) ?? [])
    session = withRole(session, path, { screen, slot: "input" });
  for (const path of seen.paths?.filter((each) => paths && !paths.includes(each)) ?? [])
    session = withoutRole(session, path);
  const others = Object.entries(rest).filter(([key]) => !named.includes(key));
  if (others.length > 0)
    session = withChoices(session, screen, (choices) => ({
      ...choices,
      ...Object.fromEntries(others),
    }));
  return slots.includes("force") ? withOverrule(session, screen) : session;
}
