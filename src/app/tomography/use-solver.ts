import { useMemo, useState } from "preact/hooks";
import { useTask } from "../lanes/use-task.js";
import type { Work } from "../project/files.js";
import { tomographyWork } from "../project/jobs.js";
import { useStudio } from "../studio.js";
import type { CurveAnalysis } from "./analyses.js";

/** A fit or a reconstruction takes a while, so it starts on request, and may become outdated. */
export function useSolver(command: CurveAnalysis) {
  const { project } = useStudio();
  const work = useMemo(() => tomographyWork(project, command), [project.tomography, project.files]);
  const [asked, ask] = useState<Work>();
  const task = useTask("solveTomography", asked);
  const isOutdated = JSON.stringify(work) !== JSON.stringify(asked);
  const isSameData = work?.job.inputs.join() === asked?.job.inputs.join();
  return {
    work,
    task,
    isOutdated,
    start: () => (isOutdated ? ask(work) : task.retry()),
    solution: isSameData && task.status === "done" ? task.result : undefined,
    unfinished: isSameData ? task.partial : undefined,
  };
}
