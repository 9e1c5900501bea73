// What the app says when files have come, or when guesses have changed.
import type { Finding } from "../../core/finding.js";
import { render } from "../../core/message.js";
import { tidy } from "../../core/paths.js";
import { appNote } from "../messages.js";
import { rootOf } from "./files.js";
import { slotByName } from "./guess.js";
import type { Item } from "./items.js";
import type { Opened } from "./opening.js";
import type { Assignment, OpenQuestion, Project } from "./project.js";
import { isSameRole, roleLabel } from "./roles.js";
import type { Session } from "./session.js";

export interface Notices {
  notes: Finding[];
  faults: string[];
}

const undecided = (question: OpenQuestion) =>
  appNote("role-undecided", { role: roleLabel(question), paths: question.paths });

export const undecidedText = (question: OpenQuestion) => render(undecided(question).wording);

/** The guesses that were made or withdrawn, and the roles that now need a choice. */
export function notesOnGuesses(before: Project, after: Project): Finding[] {
  const lacking =
    ({ assignments }: Project) =>
    (each: Assignment) =>
      each.isGuess &&
      each.slot !== "input" &&
      !assignments.some((other) => isSameRole(each, other) && other.path === each.path);
  const isFresh = (question: OpenQuestion) =>
    !before.questions.some((old) => JSON.stringify(old) === JSON.stringify(question));
  const isAsked = (role: Assignment) => after.questions.some((each) => isSameRole(each, role));
  const valuesOf = (each: Assignment) => ({ path: each.path, role: roleLabel(each) });
  return [
    ...after.assignments
      .filter(lacking(before))
      .map((each) => appNote("file-placed", valuesOf(each))),
    ...before.assignments
      .filter((each) => lacking(after)(each) && isAsked(each))
      .map((each) => appNote("guess-withdrawn", valuesOf(each))),
    ...after.questions.filter(isFresh).map(undecided),
  ];
}

function noteUnused(items: readonly Item[]): Finding {
  const [first, ...others] = items;
  // It may have been meant as a stack.
  if (others.length === 0 && first.kind === "image" && !slotByName(first))
    return appNote("image-unused", { path: first.path });
  return appNote("files-unused", { paths: items.map(({ path }) => path) });
}

/** What else there is to say of files that have just been opened. */
export function noticesOnOpening(before: Session, after: Project, opened: Opened): Notices {
  const roots = new Set(opened.files.map(({ path }) => rootOf(path)));
  const earlier = new Set(before.files.flatMap(({ path, isMade }) => (isMade ? [] : rootOf(path))));
  const replaced = [...earlier].filter((root) => roots.has(root));
  const spokenFor = new Set([
    ...after.assignments.map(({ path }) => tidy(path)),
    ...after.questions.flatMap(({ paths }) => paths),
    ...[...before.items, ...opened.items].flatMap(({ uses = [] }) => uses),
  ]);
  const idle = opened.items.filter(
    ({ path }) => !spokenFor.has(path) && path !== opened.preset?.path,
  );
  const pathsOf = (items: typeof idle) => items.map(({ path }) => path);
  // A folder has all kinds of files. One that was picked by itself was meant to be read.
  const picked = idle.filter(({ path, fault }) => fault !== undefined && !path.includes("/"));
  const unreadable = pathsOf(
    idle.filter((item) => item.fault !== undefined && !picked.includes(item)),
  );
  const unused = idle.filter(({ fault }) => fault === undefined);
  return {
    notes: [
      ...(replaced.length > 0 ? [appNote("files-replaced", { paths: replaced })] : []),
      ...(opened.preset?.path ? [appNote("settings-applied", { path: opened.preset.path })] : []),
      ...(unreadable.length > 0 ? [appNote("files-unreadable", { paths: unreadable })] : []),
      ...(unused.length > 0 ? [noteUnused(unused)] : []),
    ],
    faults: picked.flatMap(({ fault }) => fault ?? []),
  };
}
