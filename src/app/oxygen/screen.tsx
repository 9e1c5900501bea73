import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { option, words } from "../../core/message.js";
import { formatNumber } from "../../figures/format.js";
import { positionOf } from "../../jobs/oxygen/geometry.js";
import { isDecayTable, mayStateTiming } from "../../jobs/oxygen/input-kind.js";
import { OXYGEN_OPTIONS } from "../../jobs/oxygen/options.js";
import { isCounterName } from "../../jobs/reading-options.js";
import { Busy, freshness, Prompt, RemarkList, Stopped } from "../controls/activity.js";
import { FormContext, Sentence, useNewForm } from "../controls/form.js";
import { tryParse } from "../controls/text-input.js";
import { ExportButton } from "../export/dialog.js";
import { wordingOf } from "../lanes/protocol.js";
import { useTask, type Task } from "../lanes/use-task.js";
import type { Work } from "../project/files.js";
import { DRAWN_REGIONS, oxygenWork, withColouring, withoutSmoothing } from "../project/jobs.js";
import { useStudio } from "../studio.js";
import { Panel } from "../views/panel.js";
import type { OxygenView } from "../worker/oxygen.js";
import { OxygenControls } from "./controls.js";
import { DecayResults } from "./decay-results.js";
import type { Look, Looking } from "./looking.js";
import { Maps } from "./maps.js";
import { CoursePlot, Histogram, Phasor, PixelPanel } from "./plots.js";
import { RegionsPanel } from "./regions-panel.js";

const REST_MILLISECONDS = 250;
const TIMING_FLAGS = ["frequency", "bin-width", "gate-times"];
const QUESTIONS = {
  "calibration-missing": "How was the instrument calibrated?",
  "waveform-missing": "What is the instrument's waveform?",
};

/** Whether a value has just changed, as it keeps doing under a moving slider. */
function useIsMoving(value: unknown): boolean {
  const [resting, setResting] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setResting(value), REST_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [value]);
  return value !== resting;
}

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
        {axis && `, at ${formatNumber(positionOf(axis, point))} ${axis.unit}`}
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

function CoursePanel({ view, work, look }: { view: OxygenView; work?: Work; look: Look }) {
  const course = useTask("followCourse", work && { ...work, job: withoutSmoothing(work.job) });
  return (
    <Panel
      title={view.pointAxis?.column === "depth_um" ? "Depth profile" : "Time course"}
      aside={
        course.status === "cancelled" && (
          <button class="link" onClick={course.retry}>
            Run again
          </button>
        )
      }
    >
      {course.isSlow && <Busy {...course} />}
      {course.fault && (
        <p class="fault">
          <Sentence text={wordingOf(course.fault)} />
        </p>
      )}
      <div {...freshness(course)}>
        {course.result && <CoursePlot view={view} units={look.units} byPoint={course.result} />}
      </div>
    </Panel>
  );
}

function Results({
  task,
  view,
  work,
  ...looking
}: Looking & { task: Task<"viewOxygen">; view: OxygenView; work?: Work }) {
  const { units } = looking.look;
  const full = useRef(view);
  if (!view.isBrief) full.current = view;
  const detail = { class: "detail", ...freshness({ status: view.isBrief ? "idle" : "done" }) };
  return (
    <aside class="results" aria-label="Results" {...freshness(task)}>
      <RegionsPanel view={view} {...looking} />
      {view.geometry.points > 1 && <CoursePanel view={view} work={work} look={looking.look} />}
      <div {...detail}>
        <PixelPanel view={full.current} units={units} />
      </div>
      <Histogram view={view} units={units} />
      <div {...detail}>
        <Phasor view={full.current} />
      </div>
    </aside>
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

export function OxygenScreen() {
  const { project } = useStudio();
  const { shown, settings, compared, ranges } = project.oxygen;
  const [look, replaceLook] = useState<Look>({ layer: "po2", units: {} });
  const looking: Looking = {
    look,
    setLook: (changes) => replaceLook((old) => ({ ...old, ...changes })),
  };
  const [work, second] = useMemo(
    () => [oxygenWork(project), compared && oxygenWork(project, compared)],
    [project.oxygen, project.files],
  );
  const path = shown ?? "";
  const sorting = useTask("holdsPoints", isCounterName(path) ? work : undefined);
  const isSorted = sorting.answered?.job.inputs[0] === path;
  const isTable = isDecayTable(path) || (isSorted && sorting.result === true);
  const isTimed = mayStateTiming(path) || TIMING_FLAGS.some((flag) => flag in settings);
  const isWaiting = !isTable && !(work && isTimed);
  const isUnsorted = !isSorted && sorting.status === "running";
  const mapped = isTable || isWaiting || isUnsorted ? undefined : work;
  const colourMap =
    tryParse((text) => OXYGEN_OPTIONS.colourMap.parse(text), settings["colour-map"]) ?? "viridis";
  const { units: _, ...asked } = look;
  const isBrief = useIsMoving(settings.beta);
  const task = useTask(
    "viewOxygen",
    mapped && { ...mapped, ...asked, isBrief, compared: second?.job, colourMap, ranges },
  );
  const decays = useTask("exportJob", isTable ? work : undefined);
  const activity = isTable ? decays : task;
  const form = useNewForm(
    "oxygen",
    OXYGEN_OPTIONS,
    { input: shown, drawn: DRAWN_REGIONS },
    activity.fault,
  );
  useEffect(() => {
    looking.setLook({ point: undefined });
    if (shown !== undefined && isWaiting) form.seek("frequency");
  }, [shown]);

  // The map of another stack is never shown in this one's place.
  const view = mapped && task.answered?.job.inputs[0] === shown ? task.result : undefined;
  const actions = (
    <div class="actions">
      <ExportButton
        work={work && withColouring(work, project.oxygen)}
        isReady={activity.status === "done" || activity.status === "running"}
        batch={project.oxygen}
        outputs={decays.status === "done" ? decays.result : undefined}
      />
    </div>
  );
  const over = (
    <>
      {activity.isSlow && <Busy {...activity} />}
      {isWaiting ? (
        <Waiting stack={shown} />
      ) : (
        <Stopped activity={activity} questions={QUESTIONS} />
      )}
    </>
  );
  const remarks = isTable ? decays.result : view;
  return (
    <FormContext.Provider value={form}>
      <OxygenControls stack={view?.stack} isLifetime={work?.job.command === "lifetime"} />
      <section class="stage">
        {view ? (
          <Maps view={view} activity={task} actions={actions} {...looking}>
            {over}
          </Maps>
        ) : (
          <>
            <div class="toolbar">{actions}</div>
            <div class="scene">
              {isTable && decays.result && (
                <div class="figures" {...freshness(decays)}>
                  <DecayResults outputs={decays.result} />
                </div>
              )}
              {over}
            </div>
          </>
        )}
        {view && view.geometry.points > 1 && <PointSlider view={view} {...looking} />}
        {remarks && (
          <div {...freshness(activity)}>
            <RemarkList findings={remarks.findings} />
          </div>
        )}
      </section>
      {view && <Results task={task} view={view} work={mapped} {...looking} />}
    </FormContext.Provider>
  );
}
