// From the session to the project. A choice comes first, then a manifest, and a guess only last.
import { compareNaturally } from "../../io/frame-names.js";
import type { TypedJob } from "../../commands/options.js";
import { isDecayTable } from "../../commands/oxygen/input-kind.js";
import { baseName, folderOf, tidy } from "../../core/paths.js";
import { isCounterName } from "../../commands/reading-options.js";
import { existsAmong } from "./files.js";
import { guessRoles, wordsOf, type Guess } from "./guess.js";
import { withMovesFollowed } from "./moved.js";
import { keeping, SCREEN_NAMES } from "./project.js";
import type { Acquisitions, Assignment, OpenQuestion, OpenStudy } from "./project.js";
import type { Project, Role, ScreenName, Screens } from "./project.js";
import { namesFile, optionOf } from "./roles.js";
import { filesIn, overruleKey, singleRolesOf, textOf, withText } from "./session.js";
import type { Choices, Session } from "./session.js";
import { readRows } from "./study.js";

const OF_FRAMES = ["dark", "mask", "regions", "reference"];
/** The settings that a guessed file would be at odds with. */
const EXCLUDED_BY: Partial<Record<string, readonly string[]>> = {
  "oxygen probe": ["tau0", "kq"],
  "oxygen reference": ["phase-offset", "irf"],
  "oxygen irf": ["reference"],
  "tomography setup": ["distance"],
};

/** A folder of frames or curves lies within itself. */
const isWithin = (path: string, folder: string) =>
  folder === "" || `${path}/`.startsWith(`${folder}/`);

/**
 * Tells which inputs a file may serve. Beside measurements, it is theirs alone. In a folder that has
 * none, such as `calibration/`, it serves all that lies around that folder.
 */
function reachOf(path: string, measured: readonly string[]): (input: string) => boolean {
  const folder = folderOf(path);
  // Loose files come from a folder that the page is not told of.
  const isOwn = (input: string) =>
    folder === "" ? folderOf(input) === "" : isWithin(input, folder);
  return measured.some(isOwn) ? isOwn : (input) => isWithin(input, folderOf(folder));
}

/** Whether a guessed file can be taken to hold for all of these acquisitions. */
function suits(
  guess: Guess,
  acquisitions: readonly TypedJob[],
  unused: readonly string[],
): boolean {
  const { screen, slot, path } = guess;
  const excluding = EXCLUDED_BY[`${screen} ${slot}`] ?? [];
  const appliesTo = screen === "oxygen" ? optionOf(guess)?.appliesTo : undefined;
  const isFor = ({ input, settings }: TypedJob) =>
    ![slot, ...excluding].some((flag) => flag in settings) &&
    (appliesTo?.({ input, settings }) ?? true);
  if (guess.isWeak || !acquisitions.every(isFor)) return false;
  const inputs = acquisitions.map(({ input }) => tidy(input));
  if (!inputs.every(reachOf(path, [...inputs, ...unused]))) return false;
  if (screen !== "oxygen" || inputs.length === 0) return true;
  // A table of decays has no pixels.
  if (OF_FRAMES.includes(slot) && inputs.every(isDecayTable)) return false;
  return slot !== "points" || inputs.every((input) => isDecayTable(input) || isCounterName(input));
}

/** The user's measurements that were set aside. Their folder's files are still theirs. */
function unusedInputs(session: Session, screen: ScreenName): string[] {
  const made = new Set(session.files.flatMap(({ path, isMade }) => (isMade ? path : [])));
  const unused = new Set(session.unused.filter((path) => !made.has(path)));
  if (unused.size === 0) return [];
  return guessRoles({ ...session, unused: [] })
    .filter((guess) => guess.screen === screen && guess.slot === "input" && unused.has(guess.path))
    .map(({ path }) => path);
}

/** Of several candidates, only one that is called just as its role is can be taken. */
function likeliest(candidates: readonly Guess[]): Guess | undefined {
  if (candidates.length === 1) return candidates[0];
  const isNamesake = ({ path, slot }: Guess) =>
    wordsOf(path) === slot && !/\d/.test(path.slice(folderOf(path).length));
  const namesakes = candidates.filter(isNamesake);
  return namesakes.length === 1 ? namesakes[0] : undefined;
}

/** The choices as the command would take them, with no empty text. */
function withoutNones(choices: Choices, screen: ScreenName): Choices {
  return singleRolesOf(screen)
    .filter((role) => textOf(choices, role) === "")
    .reduce((all, role) => withText(all, role, undefined), choices);
}

function openStudy(session: Session, screen: ScreenName, chosen: Choices): OpenStudy | undefined {
  const { manifest, settings, setup, drawn } = withoutNones(chosen, screen) as Choices &
    OpenStudy["shared"];
  const found = session.items.find(({ path }) => path === manifest)?.manifest;
  if (manifest === undefined || found?.screen !== screen) return undefined;
  const [listing, shared] = [
    { manifest, table: found.table },
    { settings, setup, drawn },
  ];
  return { ...listing, shared, ...readRows(listing, found.screen, shared, session.files) };
}

interface Filled {
  choices: Choices;
  questions: OpenQuestion[];
}

/** Gives guesses the roles that the choices leave open. */
function withGuesses(session: Session, screen: ScreenName, guesses: readonly Guess[]): Filled {
  const chosen = session.choices[screen];
  const exists = existsAmong(session.files);
  const guessed = (slot: string) => guesses.filter((guess) => guess.slot === slot);
  const inputs = [
    ...(chosen.paths ?? []).filter(exists),
    ...guessed("input").map(({ path }) => path),
  ];
  // Saved settings have said all about their own data. For other data, their files are just absent.
  const hasOwnData = chosen.savedFor?.some(exists) ?? false;
  const isReused = chosen.savedFor !== undefined && !hasOwnData && inputs.length > 0;
  const isOpen = (role: Role) => {
    const text = textOf(chosen, role);
    return text === undefined ? !hasOwnData : isReused && namesFile(role, text) && !exists(text);
  };

  // Other data may come with a namesake of the saved file.
  const candidatesFor = (role: Role): Guess[] => {
    const name = baseName(tidy(textOf(chosen, role) ?? ""));
    const namesakes = session.items.filter(({ path }) => baseName(path) === name);
    const all = guessed(role.slot);
    if (namesakes.length === 0) return all;
    return namesakes.map(
      ({ path }) => all.find((guess) => guess.path === path) ?? { ...role, path, isWeak: true },
    );
  };

  const questions: OpenQuestion[] = [];
  let choices: Choices = { ...chosen, paths: inputs.sort(compareNaturally) };
  const fill = (role: Role, acquisitions: () => TypedJob[]) => {
    const candidates = isOpen(role) ? candidatesFor(role) : [];
    if (candidates.length === 0) return;
    const guess = likeliest(candidates);
    if (guess && suits(guess, acquisitions(), unusedInputs(session, screen)))
      choices = withText(choices, role, guess.path);
    else questions.push({ ...role, paths: candidates.map(({ path }) => path) });
  };

  const manifest = { screen, slot: "manifest" };
  if (isReused && isOpen(manifest)) choices = withText(choices, manifest, undefined);
  fill(manifest, () => []);
  const rows = openStudy(session, screen, choices)?.rows ?? [];
  const listed = new Set(rows.map(({ path }) => tidy(path)));
  const paths = inputs.filter((path) => !listed.has(path));
  for (const role of singleRolesOf(screen).filter(({ slot }) => slot !== "manifest")) {
    fill(role, () => {
      const shared = withoutNones(withText(choices, role, undefined), screen).settings;
      return [
        ...paths.map((input) => ({ input, settings: shared })),
        ...rows.map(({ path, own }) => ({ input: path, settings: { ...shared, ...own } })),
      ];
    });
  }
  return { choices: { ...choices, paths }, questions };
}

/** The shown acquisition, and its row if the study lists it. */
function shownIn({ paths = [], shown, row, savedFor }: Choices, study?: OpenStudy) {
  const rows = study?.rows ?? [];
  const namesakes = rows.filter(({ path }) => shown !== undefined && tidy(path) === tidy(shown));
  const chosenRow = namesakes.find(({ index }) => index === row) ?? namesakes.at(0);
  if (!chosenRow && shown !== undefined && paths.includes(shown)) return { shown };
  const listed = chosenRow ?? rows.at(0);
  if (listed) return { shown: listed.path, listed };
  return { shown: paths.find((path) => !isDecayTable(path)) ?? paths.at(0) ?? savedFor?.at(0) };
}

function screenOf(session: Session, screen: ScreenName, filled: Choices): Screens[ScreenName] {
  const {
    savedFor: _,
    own: __,
    setAside: ___,
    overruledFor,
    ...part
  } = withoutNones(filled, screen);
  if (screen === "phantom") return part;
  const study = openStudy(session, screen, filled);
  const { shown, listed } = shownIn(filled, study);
  const isOverruled = overruledFor === overruleKey({ ...part, shown }, screen);
  const settings = keeping(part.settings, (flag) => flag !== "force" || isOverruled);
  // Without its manifest, a row would be shown with other settings than it has.
  const lacksManifest = part.manifest !== undefined && !study;
  const resolved: Acquisitions = {
    ...part,
    paths: lacksManifest ? [] : (part.paths ?? []),
    shown: lacksManifest ? undefined : shown,
    row: listed?.index,
    study: study && { ...study, shared: { ...study.shared, settings }, shown: listed },
    settings: { ...settings, ...listed?.own },
    ...(listed?.setup !== undefined && { setup: listed.setup }),
    ...(screen === "oxygen" && listed && "regions" in listed.own && { drawn: [] }),
  };
  return resolved;
}

/** The same files and choices always give the same project, in whatever order they came. */
export function projectOf(given: Session): Project {
  const session = withMovesFollowed(given);
  const guesses = guessRoles(session);
  const assignments: Assignment[] = [];
  const questions: OpenQuestion[] = [];
  const screens = SCREEN_NAMES.map((screen) => {
    const chosen = session.choices[screen];
    const own = guesses.filter((guess) => guess.screen === screen && !chosen.isExample);
    const filled =
      screen === "phantom" ? { choices: chosen, questions: [] } : withGuesses(session, screen, own);
    const given = new Set(filesIn(chosen, screen).map(({ slot, path }) => `${slot} ${path}`));
    for (const file of filesIn(filled.choices, screen))
      assignments.push({ ...file, isGuess: !given.has(`${file.slot} ${file.path}`) });
    questions.push(...filled.questions);
    return [screen, screenOf(session, screen, filled.choices)];
  });
  return {
    ...(Object.fromEntries(screens) as Screens),
    files: session.files,
    assignments,
    questions,
  };
}
