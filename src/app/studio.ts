// What every screen shares: the project, and the ways in which it is changed.
import { createContext } from "preact";
import { useContext, useMemo, useRef, useState } from "preact/hooks";
import { messageOf } from "../core/errors.js";
import type { Finding } from "../core/finding.js";
import type { Progress } from "../core/run.js";
import { useGestures, type Gestures } from "./controls/use-gestures.js";
import { TaskWorker } from "./tasks/task-worker.js";
import { faultOf, type Fault } from "./tasks/protocol.js";
import { workerScript } from "./tasks/script.js";
import type { Tasks, RequestOf, ResultOf, TaskName } from "./tasks/task-types.js";
import type { Activity } from "./tasks/use-task.js";
import { appNote } from "./messages.js";
import { withChanges, withoutEndedExamples, withRole } from "./project/edits.js";
import type { ExampleName, ProjectFile } from "./project/files.js";
import { historyOf, recorded, redone, undone, type History } from "./project/history.js";
import { notesOnGuesses, noticesOnOpening, type Notices } from "./project/notices.js";
import {
  screenFor,
  screenOfPreset,
  withOpened,
  withPreset,
  type Opened,
  type Preset,
} from "./project/opening.js";
import {
  SCREEN_NAMES,
  type Project,
  type Role,
  type ScreenName,
  type Screens,
} from "./project/project.js";
import { projectOf } from "./project/resolve.js";
import { EMPTY_SESSION, type Session } from "./project/session.js";

/** Neither `start` nor `files` has settings of its own. */
export type Tab = ScreenName | "start" | "files";

/** What a task's result leads to. */
interface Arrival extends Partial<Notices> {
  session: Session;
  tab?: Tab;
}

export interface Studio {
  project: Project;
  session: Session;
  tab: Tab;
  show: (tab: Tab) => void;
  change: <Name extends ScreenName>(
    name: Name,
    changes: (part: Screens[Name]) => Partial<Screens[Name]>,
  ) => void;
  edit: (change: (session: Session) => Session) => void;
  /** The changes that `action` makes are one step with all others made for `gesture`. */
  within: Gestures["within"];
  undo: () => void;
  redo: () => void;
  canUndo: boolean;
  canRedo: boolean;
  take: (files: Promise<ProjectFile[]>, role?: Role) => void;
  openExample: (name: ExampleName) => void;
  /** Runs a task that gives saved settings, an example or a simulated measurement. */
  bringIn: <Name extends "makeExample" | "readPreset" | "measurePhantom">(
    name: Name,
    request: RequestOf<Name>,
    notes?: Finding[],
  ) => void;
  loading?: Pick<Activity, "progress" | "cancel">;
  notices?: Notices;
  dismiss: () => void;
}

export const StudioContext = createContext<Studio | undefined>(undefined);

export const useStudio = () => useContext(StudioContext) as Studio;

function arrivalOfFiles(before: Session, opened: Opened, tab: Tab, role?: Role): Arrival {
  const { items, preset } = opened;
  let session = withOpened(before, opened, role);
  const [setup, other] = items.filter(({ kind }) => kind === "setup");
  const hasData = items.some(({ kind }) => kind === "curves" || kind === "settings");
  const isDrawnOn = tab === "phantom" && !role && setup && !other && !hasData;
  if (isDrawnOn) session = withRole(session, setup.path, { screen: tab, slot: "source" });
  const notices = noticesOnOpening(before, projectOf(session), opened);
  // Whoever is arranging files stays with them.
  const isArranging = tab === "files" && !preset && projectOf(before).assignments.length > 0;
  if (role || isDrawnOn || isArranging) return { session, ...notices };
  const paths = items.map(({ path }) => path);
  const fallback = tab === "start" ? "files" : tab;
  const next = (preset && screenOfPreset(preset)) ?? screenFor(session, paths) ?? fallback;
  return { session, ...notices, tab: next };
}

function arrivalOfPreset(before: Session, preset: Preset, notes: Finding[]): Arrival {
  const [session, tab] = [withPreset(before, preset), screenOfPreset(preset)];
  const hidesOwn =
    tab !== undefined &&
    session.choices[tab].isExample &&
    projectOf(before).assignments.some(({ screen }) => screen === tab) &&
    !before.choices[tab].isExample;
  return { session, tab, notes: hidesOwn ? [...notes, appNote("own-work-set-aside")] : notes };
}

/** A step that is undone on another screen must not go unseen. */
function tabAfterStep(tab: Tab, from: Session, to: Session): Tab {
  const changed = SCREEN_NAMES.filter((screen) => from.choices[screen] !== to.choices[screen]);
  return tab === "files" || changed.some((screen) => screen === tab) ? tab : (changed.at(0) ?? tab);
}

export function useNewStudio(): Studio {
  const [history, setHistory] = useState(historyOf(EMPTY_SESSION));
  const [tab, show] = useState<Tab>("start");
  const [notices, setNotices] = useState<Notices>();
  const [loading, setLoading] = useState<Studio["loading"]>();
  const gestures = useGestures();
  const queue = useRef(Promise.resolve());
  const projects = useMemo(() => new WeakMap<Session, Project>(), []);
  const projectAt = (session: Session) =>
    projects.get(session) ?? (projects.set(session, projectOf(session)).get(session) as Project);
  // Handlers outlive the render that made them.
  const latest = useRef({ history, tab });
  latest.current.tab = tab;
  const present = () => latest.current.history.present;
  const store = (next: History<Session>) => setHistory((latest.current.history = next));
  const complain = ({ message }: Fault) => setNotices({ notes: [], faults: [message] });

  const commit = ({ session, tab: next, notes = [], faults = [] }: Arrival, gesture?: object) => {
    const [before, after] = [present(), withoutEndedExamples(session)];
    const all = [...notesOnGuesses(projectAt(before), projectAt(after)), ...notes];
    store(recorded(latest.current.history, after, gesture));
    if (all.length + faults.length > 0) setNotices({ notes: all, faults });
    if (next) show(next);
  };
  const edit: Studio["edit"] = (change) =>
    commit({ session: change(present()) }, gestures.current());
  const step = (move: typeof undone) => () => {
    const before = present();
    store(move(latest.current.history));
    setNotices(undefined);
    show(tabAfterStep(latest.current.tab, before, present()));
  };

  const perform = <Name extends TaskName>(
    name: Name,
    request: RequestOf<Name>,
    adopt: (result: ResultOf<Name>) => Arrival,
  ) => {
    const run = async () => {
      const worker = new TaskWorker<Tasks>(workerScript());
      const onProgress = (progress?: Progress) =>
        setLoading({ progress, cancel: () => worker.close() });
      onProgress();
      const ending = await worker.perform(name, request, { onProgress });
      worker.close();
      setLoading(undefined);
      if (ending.kind === "failed") complain(ending.fault);
      if (ending.kind !== "done") return;
      setNotices(undefined);
      commit(adopt(ending.result));
    };
    queue.current = queue.current.then(run).catch((error: unknown) => complain(faultOf(error)));
  };
  const bringIn: Studio["bringIn"] = (name, request, notes = []) =>
    perform(name, request, (preset) => arrivalOfPreset(present(), preset as Preset, notes));

  return {
    project: projectAt(history.present),
    session: history.present,
    show(next) {
      // The list says all that the notice does, and would lie under it.
      if (next === "files") setNotices(undefined);
      show(next);
    },
    tab,
    edit,
    loading,
    notices,
    bringIn,
    within: gestures.within,
    undo: step(undone),
    redo: step(redone),
    canUndo: history.past.length > 0,
    canRedo: history.future.length > 0,
    dismiss: () => setNotices(undefined),
    change(name, changesTo) {
      const project = projectAt(present());
      const [changes, { study }] = [changesTo(project[name]), project.oxygen];
      if (name === "oxygen" && "drawn" in changes && study?.shown?.own.regions !== undefined)
        return setNotices({
          notes: [appNote("row-has-regions", { manifest: study.manifest })],
          faults: [],
        });
      edit((session) => withChanges(session, project, name, changes));
    },
    take(found, role) {
      const open = (files: ProjectFile[]) =>
        perform("openFiles", { files, isWhole: role !== undefined }, (opened) =>
          arrivalOfFiles(present(), opened, latest.current.tab, role),
        );
      const refuse = (error: unknown) =>
        complain({ message: `That could not be opened: ${messageOf(error)}` });
      found.then((files) => files.length > 0 && open(files), refuse);
    },
    openExample: (name) => bringIn("makeExample", name),
  };
}
