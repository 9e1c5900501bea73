// The role that a file's kind and name suggest. Nothing here depends on when a file was opened.
import { max } from "d3-array";
import { pairIn } from "../../io/curves/text.js";
import { baseName, folderOf, tidy } from "../../core/paths.js";
import type { Item, Kind } from "./items.js";
import { SCREEN_NAMES, type Role } from "./project.js";
import { chosenPaths, type Session } from "./session.js";

export interface Guess extends Role {
  path: string;
  /** It only makes the file a candidate. */
  isWeak?: boolean;
}

/** A name's words in lower case, so that `homogeneous` is not found in `inhomogeneous`. */
export function wordsOf(path: string): string {
  const stem = baseName(path).replace(/(\.ome|\.nii)?\.[a-z]\w*$/i, "");
  const words = stem.replace(/([a-z])([A-Z])/g, "$1 $2").match(/\p{L}+/gu) ?? [];
  return words.join(" ").toLowerCase();
}

const DARK: Role = { screen: "oxygen", slot: "dark" };
const DARK_ENDING = /[ _-]dark(?=\.[^/]*$)/i;
const REFERENCE = /\bref(erence)?\b/;
const HOMOGENEOUS = /(?<!\b(in|non|not) )\bhomogen/;
const RESPONSE = /\birf|\binstrument(al)? ?response|^response( function)?$/;

/** The first row that fits gives an oxygen role. */
const BY_NAME: readonly (readonly [
  kinds: readonly Kind[],
  words: RegExp,
  slot: string | undefined,
])[] = [
  [["image"], /dark/, "dark"],
  // An eye may be dark-adapted, so a stack must be called nothing else.
  [["stack"], /^dark ?(s|frames?)?$/, "dark"],
  [["stack"], /\bblanks?\b/, "blank"],
  [["image", "regions"], /(?<!un)masks?\b/, "mask"],
  [["image"], /\b(survey|angiogram)/, "survey"],
  [["image"], /\b(label|region|vessel|rois?\b)/, "regions"],
  [["regions"], /^/, "regions"],
  // A volume of labels for tomography looks like a stack.
  [["stack"], /^(regions?|labels?|masks?|anatomy)$/, undefined],
  [["stack"], /\birf/, "irf"],
  [["stack"], REFERENCE, "reference"],
  [["stack"], /^/, "input"],
  [["points"], /^/, "points"],
  [["probe"], /^/, "probe"],
];

const AGAINST_TIME: readonly Kind[] = ["curves", "curve", "decays", "counts"];

export function slotByName({ kind, path }: Pick<Item, "kind" | "path">): string | undefined {
  const words = wordsOf(path);
  return BY_NAME.find(([kinds, pattern]) => kinds.includes(kind) && pattern.test(words))?.[2];
}

/** How many folders two paths have in common. */
function nearness(a: string, b: string): number {
  const [ours, theirs] = [a, b].map((path) => path.split("/").slice(0, -1));
  const first = ours.findIndex((folder, depth) => folder !== theirs[depth]);
  return first < 0 ? ours.length : first;
}

/** Curves that name no pair of fibres are times of flight only if something else says so. */
function isTimeOfFlight({ kind, path }: Item, { items, choices }: Session): boolean {
  if (kind === "curves" || pairIn(baseName(path)) || /\bd?tofs?\b/.test(wordsOf(path))) return true;
  if (kind === "decays") return false;
  const hasSetup = items.some(
    (item) => item.kind === "setup" && folderOf(item.path) === folderOf(path),
  );
  return hasSetup || "distance" in choices.tomography.settings;
}

/** The role of a file by itself. Responses and probes' tables follow the acquisitions. */
function roleOf(item: Item, session: Session, stackFolders: Set<string>): Role | undefined {
  const { kind, path, manifest } = item;
  if (manifest) return { screen: manifest.screen, slot: "manifest" };
  if (kind === "setup") return { screen: "tomography", slot: "setup" };
  if (kind === "calibration") return { screen: "probe", slot: "input" };
  if (item.isUnmixable) return { screen: "unmix", slot: "input" };
  if (!AGAINST_TIME.includes(kind)) {
    const slot = slotByName(item);
    return slot === undefined ? undefined : { screen: "oxygen", slot };
  }
  const words = wordsOf(path);
  if (isTimeOfFlight(item, session)) {
    const isReference = REFERENCE.test(words) || HOMOGENEOUS.test(words);
    return { screen: "tomography", slot: isReference ? "reference" : "input" };
  }
  // In a folder of stacks, a table with no times is more likely a log than one more acquisition.
  const isBesideStacks = kind === "counts" && stackFolders.has(folderOf(path));
  return isBesideStacks ? undefined : { screen: "oxygen", slot: "input" };
}

/** The guesses for the files that no choice, manifest, setup or summary speaks for. */
export function guessRoles(session: Session): Guess[] {
  const { items, choices } = session;
  const ownScreens = SCREEN_NAMES.filter((screen) => screen !== "phantom");
  const decided = new Set([...chosenPaths(session, ownScreens), ...session.unused].map(tidy));
  const named = new Set(items.flatMap(({ uses = [] }) => uses));
  const listed = new Map(
    items.flatMap(({ manifest }) =>
      (manifest?.acquisitions ?? []).map((path) => [path, manifest?.screen] as const),
    ),
  );
  const stacks = items.filter(({ kind }) => kind === "stack");
  const stackFolders = new Set(stacks.map(({ path }) => folderOf(path)).filter(Boolean));

  // Beside `eye.tif`, `eye-dark.tif` may be its dark frames or the eye in the dark.
  const stackPaths = new Set(stacks.map(({ path }) => path));
  const isDarkTwin = (path: string) =>
    DARK_ENDING.test(path) && stackPaths.has(path.replace(DARK_ENDING, ""));

  const guesses: Guess[] = [];
  const followers: Item[] = [];
  for (const item of items.filter(({ path }) => !decided.has(path))) {
    const { kind, path } = item;
    const screen = listed.get(path);
    const isResponse = AGAINST_TIME.includes(kind) && RESPONSE.test(wordsOf(path));
    if (screen) guesses.push({ screen, slot: "input", path });
    else if (named.has(path)) continue;
    else if (isResponse || kind === "probe-table") followers.push(item);
    else {
      const role = roleOf(item, session, stackFolders);
      // It may be one subject's blank, the reference's, or an acquisition with a blank stimulus.
      const isWeak = role?.slot === "blank" && !/^blanks?$/.test(wordsOf(path));
      if (kind === "stack" && isDarkTwin(path)) guesses.push({ ...DARK, path, isWeak: true });
      else if (role) guesses.push({ ...role, path, isWeak });
    }
  }

  const acquisitionsOf = (screen: Role["screen"]) => [
    ...((choices[screen].own ?? choices[screen]).paths ?? []),
    ...guesses.flatMap((each) =>
      each.screen === screen && each.slot === "input" ? each.path : [],
    ),
  ];
  // A reference with nothing to refer to is itself the measurement.
  const bare = SCREEN_NAMES.filter((screen) => acquisitionsOf(screen).length === 0);
  for (const guess of guesses) {
    if (bare.includes(guess.screen) && (guess.slot === "reference" || guess.isWeak))
      Object.assign(guess, { slot: "input", isWeak: false });
  }

  const [decays, curves] = [acquisitionsOf("oxygen"), acquisitionsOf("tomography")];
  const needsProbe = decays.length > 0 && !items.some(({ kind }) => kind === "probe");
  for (const { kind, path } of followers) {
    const closeness = (paths: string[]) => max(paths, (other) => nearness(path, other)) ?? -1;
    const isOfDecays = kind !== "curves" && closeness(decays) > closeness(curves);
    if (kind !== "probe-table")
      guesses.push({ screen: isOfDecays ? "oxygen" : "tomography", slot: "irf", path });
    else if (needsProbe) guesses.push({ screen: "oxygen", slot: "probe", path });
    else guesses.push({ screen: "probe", slot: "input", path });
  }
  // The phantom's mask is no mask of a stack.
  const phantoms = new Set(chosenPaths(session, ["phantom"]));
  return guesses.filter(({ screen, path }) => screen !== "oxygen" || !phantoms.has(path));
}
