// A fit or an image takes a while, so it starts on request, one at a time, and may become outdated.
import { useMemo, useRef, useState } from "preact/hooks";
import { exported, useAskBeforeClosing } from "../export/unsaved.js";
import { useTask } from "../tasks/use-task.js";
import type { Work } from "../project/files.js";
import { tomographyWork } from "../project/jobs.js";
import { useStudio } from "../studio.js";
import type { TomographyResult } from "../worker/tomography.js";
import type { AnalysisKind } from "./analyses.js";

const ANALYSES = ["fit", "reference", "regions", "image"] as const;

interface Run {
  analysis: AnalysisKind;
  /** As the settings gave it. */
  asked: Work;
  /** As it is run. Overruling a refusal changes only this, so no later run inherits it. */
  work: Work;
}

const areSame = (a?: Work, b?: Work) => JSON.stringify(a) === JSON.stringify(b);

/** A run's result takes the place of the last one of that analysis and those curves. */
const placeOf = (analysis: AnalysisKind, work?: Work) =>
  JSON.stringify([analysis, work?.job.inputs]);

function forced({ job, ...rest }: Work): Work {
  return { ...rest, job: { ...job, settings: { ...job.settings, force: "true" } } };
}

export function useRuns() {
  const { project } = useStudio();
  const works = useMemo(
    () => new Map(ANALYSES.map((analysis) => [analysis, tomographyWork(project, analysis)])),
    [project.tomography, project.files],
  );
  const [last, setLast] = useState<Run>();
  const task = useTask("solveTomography", last?.work);
  const finished = useRef(new Map<string, Run & { solution: TomographyResult }>()).current;
  if (last && task.status === "done" && task.result)
    finished.set(placeOf(last.analysis, last.asked), { ...last, solution: task.result });
  // An image may have taken minutes, and saved settings do not hold it.
  useAskBeforeClosing(() =>
    [...finished.values()].some(
      ({ solution }) => solution.kind === "image" && !exported.has(solution.outputs),
    ),
  );

  /** How an analysis of the curves on the screen stands. */
  const standing = (analysis: AnalysisKind) => {
    const work = works.get(analysis);
    const result = finished.get(placeOf(analysis, work));
    const isLast = last && placeOf(last.analysis, last.asked) === placeOf(analysis, work);
    return {
      work,
      result,
      /** The result answers the settings. */
      isCurrent: result !== undefined && areSame(result.asked, work),
      isRunning: Boolean(isLast) && task.status === "running",
      /** The task's state is that of these very settings. */
      isAsked: Boolean(isLast) && areSame(last?.asked, work),
    };
  };

  /** Stops any other run. */
  const start = (analysis: AnalysisKind, { overrule = false } = {}) => {
    const asked = works.get(analysis);
    if (!asked) return;
    const work = overrule ? forced(asked) : asked;
    setLast({ analysis, asked, work });
    if (areSame(work, last?.work)) task.retry();
  };

  return { task, last, standing, start };
}
