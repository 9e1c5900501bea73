// Saved settings name files by their paths, which change when a folder is renamed or moved.
import { group } from "d3-array";
import { tidy } from "../../core/paths.js";
import { existsAmong } from "./files.js";
import { SCREEN_NAMES, type ScreenName } from "./project.js";
import { chosenPaths, filesIn, withChoices, withText } from "./session.js";
import type { Choices, Session } from "./session.js";

/** The start of a path as it was saved, and as it is now. Each is empty or ends in `/`. */
interface Move {
  from: string;
  to: string;
}

/** For `a/b/c`, they are `a/b/c`, `b/c` and `c`. */
const endingsOf = (path: string) =>
  path.split("/").map((_, start, parts) => parts.slice(start).join("/"));

/** How the saved measurements have moved, if each has one open file that ends most like it. */
function movesOf(saved: readonly string[], open: readonly string[]): Move[] {
  const endings = open.flatMap((path) => endingsOf(path).map((ending) => ({ path, ending })));
  const byEnding = group(endings, ({ ending }) => ending);
  const moves = new Map<string, Move>();
  const found = new Set<string>();
  for (const old of new Set(saved.map(tidy))) {
    const alike = endingsOf(old)
      .map((ending) => byEnding.get(ending))
      .find(Boolean);
    if (alike?.length !== 1 || found.has(alike[0].path)) return [];
    const [{ path, ending }] = alike;
    const [from, to] = [old, path].map((each) => each.slice(0, -ending.length));
    if ((moves.get(from)?.to ?? to) !== to) return [];
    found.add(path);
    moves.set(from, { from, to });
  }
  return [...moves.values()].sort((a, b) => b.from.length - a.from.length);
}

function renamed(choices: Choices, screen: ScreenName, follow: (path: string) => string): Choices {
  const { paths, shown, savedFor } = choices;
  const singles = filesIn({ ...choices, paths: [] }, screen);
  return singles.reduce<Choices>((all, role) => withText(all, role, follow(role.path)), {
    ...choices,
    ...(paths && { paths: paths.map(follow) }),
    ...(shown !== undefined && { shown: follow(shown) }),
    ...(savedFor && { savedFor: savedFor.map(follow) }),
  });
}

/**
 * The session with the saved paths as they are now, where the saved measurements are found again by
 * name. Opening files does not record this, since a later file may be the saved one itself. An
 * overrule keeps its paths and so lapses, as a namesake may be other data.
 */
export function withMovesFollowed(before: Session): Session {
  const exists = existsAmong(before.files);
  const made = new Set(before.files.flatMap(({ path, isMade }) => (isMade ? path : [])));
  const follower = (moves: readonly Move[], taken: ReadonlySet<string>) => (path: string) => {
    const old = tidy(path);
    const move = moves.find(({ from }) => old.startsWith(from));
    const now = move && move.to + old.slice(move.from.length);
    return now !== undefined && !exists(old) && exists(now) && !taken.has(now) ? now : path;
  };

  let session = before;
  const all: Move[] = [];
  for (const screen of SCREEN_NAMES) {
    const { savedFor } = session.choices[screen];
    if (!savedFor || savedFor.some(exists)) continue;
    const owning = SCREEN_NAMES.filter((each) => each !== "phantom");
    const taken = new Set([...chosenPaths(session, owning).map(tidy), ...made]);
    const open = session.items.map(({ path }) => path).filter((path) => !taken.has(path));
    const moves = movesOf(savedFor, open);
    if (moves.length === 0) continue;
    session = withChoices(session, screen, (each) => renamed(each, screen, follower(moves, taken)));
    all.push(...moves);
  }
  if (all.length === 0) return before;
  const follow = follower(all, made);
  return withChoices({ ...session, unused: session.unused.map(follow) }, "phantom", (choices) =>
    renamed(choices, "phantom", follow),
  );
}
