import type { ComponentChildren } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { remarksOf } from "../core/finding.js";
import { Busy, Prompt } from "./controls/activity.js";
import { Icon, IconButton } from "./controls/icon.js";
import { useDrop } from "./controls/use-drop.js";
import { faultOf } from "./lanes/protocol.js";
import { OxygenScreen } from "./oxygen/screen.js";
import { PhantomScreen } from "./phantom/screen.js";
import { ProbeScreen } from "./probe/screen.js";
import { blobOf } from "./project/files.js";
import { formatSettings, type ScreenName } from "./project/project.js";
import { chooseFiles, save } from "./project/transfer.js";
import { Start } from "./start.js";
import { StudioContext, useNewStudio, useStudio, type Notices } from "./studio.js";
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
  const { project, screen, show, take, loading } = useStudio();
  const tab = (name: ScreenName | undefined, title: string) => (
    <button aria-current={screen === name && "page"} onClick={() => show(name)}>
      {title}
    </button>
  );
  return (
    <header>
      <h1>
        <Icon name="logo" />
        lumitau
      </h1>
      <nav aria-label="Screens">
        {tab(undefined, "Start")}
        {SCREENS.map(({ name, title }) => tab(name, title))}
      </nav>
      {loading && <Busy {...loading} doing="Opening" />}
      <div class="actions">
        <button
          class="quiet"
          title="Open data or saved settings"
          onClick={() => take(chooseFiles("files"))}
        >
          <Icon name="file" />
          Open…
        </button>
        <button
          class="quiet"
          onClick={() => save("lumitau-settings.json", blobOf(formatSettings(project)))}
        >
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
  if (studio.screen === name) {
    content.current = (
      <StudioContext.Provider value={studio}>
        <Guarded>
          <Screen />
        </Guarded>
      </StudioContext.Provider>
    );
  }
  return (
    <main class={`screen ${name}`} aria-label={title} hidden={studio.screen !== name}>
      {content.current}
    </main>
  );
}

export function App() {
  const studio = useNewStudio();
  const { project, screen, notices, dismiss, take } = studio;
  const { isOver, handlers } = useDrop(take);
  const hasDrawings = project.oxygen.drawn.length > 0 || project.phantom.drawn !== undefined;
  useEffect(() => {
    onbeforeunload = hasDrawings ? (event) => event.preventDefault() : null;
  }, [hasDrawings]);
  return (
    <StudioContext.Provider value={studio}>
      <div class={isOver ? "app dropping" : "app"} {...handlers}>
        <Header />
        {screen === undefined && <Start />}

        {SCREENS.map((each) => (
          <Kept key={each.name} {...each} />
        ))}
        {notices && <Notice notices={notices} dismiss={dismiss} />}
      </div>
    </StudioContext.Provider>
  );
}
