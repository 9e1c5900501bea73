import type { ComponentChildren } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { remarksOf } from "../core/finding.js";
import { Busy, Prompt } from "./controls/activity.js";
import { Icon, IconButton } from "./controls/icon.js";
import { useDrop } from "./controls/use-drop.js";
import { isUndoKey } from "./controls/use-gestures.js";
import { useAskBeforeClosing } from "./export/unsaved.js";
import { FilesScreen } from "./files/screen.js";
import { faultOf } from "./tasks/protocol.js";
import { OxygenScreen } from "./oxygen/screen.js";
import { PhantomScreen } from "./phantom/screen.js";
import { ProbeScreen } from "./probe/screen.js";
import { blobOf } from "./project/files.js";
import type { Notices } from "./project/notices.js";
import { formatSettings } from "./project/saving.js";
import { chooseFiles, save } from "./project/transfer.js";
import { StartScreen } from "./start.js";
import { StudioContext, useNewStudio, useStudio, type Studio, type Tab } from "./studio.js";
import { TomographyScreen } from "./tomography/screen.js";
import { UnmixScreen } from "./tomography/unmix-screen.js";

const NOTE_MILLISECONDS = 12_000;

const SCREENS = [
  { name: "oxygen", title: "Oxygen", Screen: OxygenScreen },
  { name: "probe", title: "Probe", Screen: ProbeScreen },
  { name: "tomography", title: "Tomography", Screen: TomographyScreen },
  { name: "unmix", title: "Absorbers", Screen: UnmixScreen },
  { name: "phantom", title: "Phantom", Screen: PhantomScreen },
] as const;

function ThemeButton() {
  const [isDark, setDark] = useState(() => matchMedia("(prefers-color-scheme: dark)").matches);
  const flip = () => {
    document.documentElement.style.colorScheme = isDark ? "light" : "dark";
    setDark(!isDark);
    dispatchEvent(new Event("themechange"));
  };
  return (
    <IconButton
      icon={isDark ? "sun" : "moon"}
      label={isDark ? "Light theme" : "Dark theme"}
      onClick={flip}
    />
  );
}

function Header() {
  const { project, session, show, take, loading, ...studio } = useStudio();
  const tab = (name: Tab, title: string, badge?: ComponentChildren) => (
    <button
      aria-label={title}
      aria-current={studio.tab === name && "page"}
      onClick={() => show(name)}
    >
      {title}
      {badge}
    </button>
  );
  const isAsking = project.questions.length > 0;
  const count = session.items.length > 0 && (
    <span
      class={isAsking ? "count asking" : "count"}
      title={isAsking ? "A role needs your choice" : undefined}
    >
      {session.items.length}
    </span>
  );
  const saveSettings = async () =>
    save("lumitau-settings.json", blobOf(await formatSettings(session)));
  return (
    <header>
      <h1>
        <Icon name="logo" />
        lumitau
      </h1>
      <nav aria-label="Screens">
        {tab("start", "Start")}
        {tab("files", "Files", count)}
        {SCREENS.map(({ name, title }) => tab(name, title))}
      </nav>
      {loading && <Busy {...loading} doing="Opening" />}
      <div class="actions">
        <IconButton icon="undo" label="Undo" isDisabled={!studio.canUndo} onClick={studio.undo} />
        <IconButton icon="redo" label="Redo" isDisabled={!studio.canRedo} onClick={studio.redo} />
        <button
          class="quiet"
          title="Open data or saved settings"
          onClick={() => take(chooseFiles("files"))}
        >
          <Icon name="file" />
          Open…
        </button>
        <button class="quiet" onClick={() => void saveSettings()}>
          <Icon name="save" />
          Save settings
        </button>
        <ThemeButton />
      </div>
    </header>
  );
}

function Notice({ notices, dismiss }: { notices: Notices; dismiss: () => void }) {
  const { notes, faults } = notices;
  const { tab, show } = useStudio();
  useEffect(() => {
    const timer = faults.length === 0 ? setTimeout(dismiss, NOTE_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [notices]);
  if (notes.length + faults.length === 0) return null;
  return (
    <div class="notice">
      <div>
        {faults.map((text) => (
          <p role="alert" class="fault">
            {text}
          </p>
        ))}
        {remarksOf(notes).notes.map((text) => (
          <p role="status">{text}</p>
        ))}
        {tab !== "files" && (
          <button class="link" onClick={() => show("files")}>
            Show the open files
          </button>
        )}
      </div>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

/** A screen that fails leaves the project, and the way to save it. */
function Guarded({ children }: { children: ComponentChildren }) {
  const [error, reset] = useErrorBoundary() as [unknown, () => void];
  if (error === undefined) return <>{children}</>;
  return (
    <Prompt isFault title="This screen has failed">
      <p>{faultOf(error).message}</p>
      <button onClick={reset}>Show it again</button>
    </Prompt>
  );
}

/** A hidden screen keeps its results and its work goes on, but it hears of no change until it is shown. */
function Kept({ name, title, Screen }: (typeof SCREENS)[number]) {
  const studio = useStudio();
  const content = useRef<ComponentChildren>(undefined);
  if (studio.tab === name) {
    content.current = (
      <StudioContext.Provider value={studio}>
        <Guarded>
          <Screen />
        </Guarded>
      </StudioContext.Provider>
    );
  }
  return (
    <main class={`screen ${name}`} aria-label={title} hidden={studio.tab !== name}>
      {content.current}
    </main>
  );
}

/** The browser's own undo would change the last text field, wherever the focus is. */
function useUndoKeys({ undo, redo }: Studio): void {
  useEffect(() => {
    const act = (event: Event, isRedo: boolean) => {
      event.preventDefault();
      if (!document.querySelector("dialog[open]")) (isRedo ? redo : undo)();
    };
    const onKey = (event: KeyboardEvent) =>
      isUndoKey(event) && act(event, event.shiftKey || event.key.toLowerCase() === "y");
    const onMenu = (event: InputEvent) =>
      event.inputType.startsWith("history") && act(event, event.inputType === "historyRedo");
    const stop = new AbortController();
    addEventListener("keydown", onKey, stop);
    addEventListener("beforeinput", onMenu, stop);
    return () => stop.abort();
  }, []);
}

export function App() {
  const studio = useNewStudio();
  useUndoKeys(studio);
  const { project, tab, notices, dismiss, take } = studio;
  const { isOver, handlers } = useDrop(take);
  const hasDrawings = project.oxygen.drawn.length > 0 || project.phantom.drawn !== undefined;
  // Such as results that were kept for unmixing, which are nowhere on the disk.
  const hasMadeFiles = project.files.some(({ isMade, example }) => isMade && !example);
  useAskBeforeClosing(() => hasDrawings || hasMadeFiles);
  return (
    <StudioContext.Provider value={studio}>
      <div class={isOver ? "app dropping" : "app"} {...handlers}>
        <Header />
        {tab === "start" && <StartScreen />}
        {tab === "files" && <FilesScreen />}
        {SCREENS.map((each) => (
          <Kept key={each.name} {...each} />
        ))}
        {notices && <Notice notices={notices} dismiss={dismiss} />}
      </div>
    </StudioContext.Provider>
  );
}
