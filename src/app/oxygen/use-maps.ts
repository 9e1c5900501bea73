import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { ColourMapName } from "../../figures/colour-maps.js";
import { resultFor } from "../tasks/result-for.js";
import { useTask } from "../tasks/use-task.js";
import type { Work } from "../project/files.js";
import { oxygenWork } from "../project/jobs.js";
import { useStudio } from "../studio.js";
import type { Look } from "./looking.js";

const REST_MILLISECONDS = 250;

/** Whether a value has just changed, as it keeps doing under a moving slider. */
function useIsMoving(value: unknown): boolean {
  const [resting, setResting] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setResting(value), REST_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [value]);
  return value !== resting;
}

/** The maps of the point that is looked at, and for a series what all its points tell. */
export function useMaps(work: Work | undefined, look: Look, colourMap: ColourMapName) {
  const { project } = useStudio();
  const { settings, compared, ranges: chosen } = project.oxygen;
  const path = work?.job.inputs[0];
  const second = useMemo(
    () => compared && oxygenWork(project, compared),
    [project.oxygen, project.files],
  );
  const isBrief = useIsMoving(settings.beta);
  const [seriesPath, setSeriesPath] = useState<string>();
  const following = useTask("followSeries", path === seriesPath && !isBrief ? work : undefined);
  const series = { ...following, result: resultFor(following, path) };
  // The last range stays while the next is found, so that the colours do not jump.
  const isHeld = path === seriesPath && series.status !== "failed" && series.status !== "cancelled";
  const ranges = { ...(isHeld && series.result?.ranges), ...chosen };
  const { decay: _, ...asked } = look;
  const task = useTask(
    "viewOxygen",
    work && { ...work, ...asked, isBrief, compared: second?.job, colourMap, ranges },
  );
  const view = resultFor(task, path);
  const isSeries = view !== undefined && view.geometry.points > 1;
  useLayoutEffect(() => setSeriesPath(isSeries ? path : undefined), [isSeries, path]);
  const remarks = series.status === "done" ? series.result : view;
  return {
    view,
    series,
    // The command stops if it refuses the series, however sound this point is.
    activity: series.status === "failed" && task.status !== "failed" ? series : task,
    findings: [...(remarks?.findings ?? []), ...(view?.mapFindings ?? [])],
  };
}
