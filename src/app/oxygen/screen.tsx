import { useEffect, useMemo, useState } from "preact/hooks";
import { isDecayTable, mayStateTiming } from "../../commands/oxygen/input-kind.js";
import { OXYGEN_OPTIONS } from "../../commands/oxygen/options.js";
import { isCounterName } from "../../commands/reading-options.js";
import { option, words } from "../../core/message.js";
import { formatNumber } from "../../figures/format.js";
import { pointPosition } from "../../reports/oxygen/geometry.js";
import { Busy, freshness, Prompt, RemarkList, Stopped } from "../controls/activity.js";
import { FormContext, Sentence, useNewForm } from "../controls/form.js";
import { tryParse } from "../controls/text-input.js";
import { ExportButton } from "../export/dialog.js";
import { resultFor } from "../tasks/result-for.js";
import { useTask } from "../tasks/use-task.js";
import type { Work } from "../project/files.js";
import { DRAWN_REGIONS, oxygenWork, withColouring } from "../project/jobs.js";
import { useStudio } from "../studio.js";
import type { OxygenView } from "../worker/oxygen.js";
import { OxygenControls } from "./controls.js";
import { DecayFigures, DecayResults } from "./decay-results.js";
import type { Look, Looking } from "./looking.js";
import { MapResults } from "./map-results.js";
import { MapsPanel } from "./maps.js";
import { SCREEN_OPTIONS } from "./options.js";
import { useMaps } from "./use-maps.js";

const TIMING_FLAGS = ["frequency", "bin-width", "gate-times"];
const QUESTIONS = {
  "calibration-missing": "How was the instrument calibrated?",
  "times-missing": "How wide are the bins?",
  "channel-ambiguous": "Which channel is the probe's?",
  "waveform-missing": "What is the instrument's waveform?",
};

function PointSlider({ view, look, setLook }: Looking & { view: OxygenView }) {
  const {
    geometry: { points },
    pointAxis: axis,
  } = view;
  const point = Math.min(look.point ?? view.point, points - 1);
  return (
    <label class="point-slider">
      <span>
        Point {point + 1} of {points}
        {axis && `, at ${formatNumber(pointPosition(axis, point))} ${axis.unit}`}
      </span>
      <input
        type="range"
        aria-label="Point"
        min={1}
        max={points}
        value={point + 1}
        onInput={({ currentTarget }) => setLook({ point: currentTarget.valueAsNumber - 1 })}
      />
    </label>
  );
}

function Waiting({ stack }: { stack?: string }) {
  if (stack === undefined) {
    return (
      <Prompt title="Open a stack">
        <p>
          Drop a file or a folder of frames here. Its dark frame, reference, blank, probe and
          regions can come with it.
        </p>
      </Prompt>
    );
  }
  return (
    <Prompt title={`How was ${stack} taken?`}>
      <p>
        <Sentence
          text={words`For phase steps, give the ${option("frequency")} with its unit. For decays, give the ${option("binWidth")} or the ${option("gateTimes")}.`}
        />
      </p>
    </Prompt>
  );
}

/** Whether the shown input gives maps or point decays, or still lacks its timing. */
function useInputKind(work?: Work): "maps" | "decays" | "waiting" | "unknown" {
  const path = work?.job.inputs[0] ?? "";
  const sorting = useTask("holdsPoints", isCounterName(path) ? work : undefined);
  const isSorted = sorting.answered?.job.inputs[0] === path;
  if (!work) return "waiting";
  if (isDecayTable(path) || (isSorted && sorting.result)) return "decays";
  if (!isSorted && sorting.status === "running") return "unknown";
  const isTimed = mayStateTiming(path) || TIMING_FLAGS.some((flag) => flag in work.job.settings);
  return isTimed ? "maps" : "waiting";
}

export function OxygenScreen() {
  const { project } = useStudio();
  const { shown, settings, ranges } = project.oxygen;
  const [look, replaceLook] = useState<Look>({ layer: "po2", units: {} });
  const looking: Looking = {
    look,
    setLook: (changes) => replaceLook((old) => ({ ...old, ...changes })),
  };
  const work = useMemo(() => oxygenWork(project), [project.oxygen, project.files]);
  const kind = useInputKind(work);
  const colourMap =
    tryParse((text) => OXYGEN_OPTIONS.colourMap.parse(text), settings["colour-map"]) ?? "viridis";
  const { view, series, ...maps } = useMaps(kind === "maps" ? work : undefined, look, colourMap);
  const { decay, units } = look;
  const table = useTask(
    "viewDecays",
    kind === "decays" && work ? { ...work, decay, units, colourMap, ranges } : undefined,
  );
  const decays = kind === "decays" ? resultFor(table, shown) : undefined;
  const activity = kind === "decays" ? table : maps.activity;
  const form = useNewForm(
    "oxygen",
    SCREEN_OPTIONS,
    { input: shown, drawn: DRAWN_REGIONS },
    activity.fault,
  );
  useEffect(() => {
    looking.setLook({ point: undefined, decay: undefined });
    if (shown !== undefined && kind === "waiting") form.seek("frequency");
  }, [shown]);

  // Without a survey, point decays have nothing to colour.
  const isColoured = kind !== "decays" || "survey" in settings;
  const actions = (
    <div class="actions">
      <ExportButton
        work={work && isColoured ? withColouring(work, project.oxygen) : work}
        isReady={
          activity.status === "done" || activity.status === "running" || series.status === "done"
        }
        batch={project.oxygen}
      />
    </div>
  );
  const over = (
    <>
      {activity.isSlow && <Busy {...activity} />}
      {kind === "waiting" ? (
        <Waiting stack={shown} />
      ) : (
        <Stopped activity={activity} questions={QUESTIONS} />
      )}
    </>
  );
  return (
    <FormContext.Provider value={form}>
      <OxygenControls work={work} stack={(decays ?? view)?.stack} />
      <section class="stage">
        {view ? (
          <MapsPanel {...{ view, activity, actions, ...looking }}>{over}</MapsPanel>
        ) : (
          <>
            <div class="toolbar">{actions}</div>
            <div class="scene">
              {decays && <DecayFigures view={decays} activity={activity} {...looking} />}
              {over}
            </div>
          </>
        )}
        {view && view.geometry.points > 1 && <PointSlider view={view} {...looking} />}
        <div {...freshness(series.status === "done" ? series : activity)}>
          <RemarkList findings={decays?.findings ?? maps.findings} />
        </div>
      </section>
      {view && <MapResults {...{ view, activity, series, ...looking }} />}
      {decays && <DecayResults view={decays} activity={activity} {...looking} />}
    </FormContext.Provider>
  );
}
