// The column of results beside the maps.
import { useMemo, useRef } from "preact/hooks";
import { leastIndex } from "d3-array";
import { formatWithError } from "../../figures/format.js";
import { coursePanel } from "../../reports/oxygen/course-figure.js";
import { Busy, freshness } from "../controls/activity.js";
import type { Activity, TaskState } from "../tasks/use-task.js";
import { PanelView } from "../views/figure-view.js";
import { ResultPanel } from "../views/panel.js";
import type { OxygenView } from "../worker/oxygen.js";
import { ComponentsPanel } from "./components-panel.js";
import { FitPanel } from "./fit-panel.js";
import type { Looking } from "./looking.js";
import { RegionsPanel } from "./regions-panel.js";
import { shownAs } from "./units.js";

interface ResultsProps extends Looking {
  view: OxygenView;
  activity: Activity;
  series: TaskState<"followSeries">;
}

function CoursePanel({ view, series, look, setLook }: ResultsProps) {
  const display = shownAs(view.quantity, look.units, view.field);
  const course = series.result?.course;
  const panel = useMemo(
    () => course && coursePanel(display, course, look.region),
    [course, display.label, look.region],
  );
  const pick = (at: number) =>
    setLook({ point: leastIndex(course?.x ?? [], (x) => Math.abs(x - at)) });
  return (
    <ResultPanel
      title={view.pointAxis?.column === "depth_um" ? "Depth profile" : "Time course"}
      aside={
        series.status === "cancelled" && (
          <button class="link" onClick={series.retry}>
            Run again
          </button>
        )
      }
    >
      {series.isSlow && <Busy {...series} />}
      <div class="course" {...freshness(series)}>
        {panel && <PanelView panel={panel} label={`Course of ${display.label}`} onPick={pick} />}
      </div>
    </ResultPanel>
  );
}

function PixelPanel({ view, look }: Pick<ResultsProps, "view" | "look">) {
  const { pixel, maps } = view;
  if (!pixel)
    return (
      <ResultPanel title="Pixel">
        <p class="remark">Click the map to see a pixel's frames and their fit.</p>
      </ResultPanel>
    );
  const { unit, unitFactor } = shownAs(view.quantity, look.units, view.field);
  const [value, sd] = pixel.estimate.map((stored) => stored * unitFactor);
  const estimate = Number.isFinite(value) ? `${formatWithError(value, sd)} ${unit}` : "no estimate";
  const method = maps.length > 1 ? ` (${maps[0].smoothing.method})` : "";
  return (
    <ResultPanel
      title={`Pixel (${pixel.column}, ${pixel.row})`}
      aside={<b title="The map's value ± its standard deviation">{estimate + method}</b>}
    >
      <PanelView panel={pixel.panel} label="The pixel's frames and their fit" />
    </ResultPanel>
  );
}

export function MapResults(props: ResultsProps) {
  const { view, look, setLook } = props;
  const full = useRef(view);
  if (!view.isBrief) full.current = view;
  const { fit, phasor } = full.current;
  const detail = { class: "detail", ...freshness({ status: view.isBrief ? "idle" : "done" }) };
  const subject = <span>{view.region?.name ?? "Whole field"}</span>;
  return (
    <aside class="results" aria-label="Results" {...freshness(props.activity)}>
      <RegionsPanel {...{ view, look, setLook }} />
      <ComponentsPanel components={view.components} />
      {view.geometry.points > 1 && <CoursePanel {...props} />}
      <div {...detail}>
        <PixelPanel view={full.current} look={look} />
        {fit && <FitPanel fit={fit} />}
      </div>
      <ResultPanel title="Histogram" aside={subject}>
        <PanelView panel={view.histogram} label={`Histogram of ${view.histogram.label}`} />
      </ResultPanel>
      <div {...detail}>
        {phasor && (
          <ResultPanel title="Phasor" aside={subject}>
            <PanelView panel={phasor} />
          </ResultPanel>
        )}
      </div>
    </aside>
  );
}
