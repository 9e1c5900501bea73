// A batch: this worker plans and gathers it, and starts others for its rows.
import { openFile } from "../../commands/open-file.js";
import { loadStudyView, type StudyRow } from "../../commands/study/plan.js";
import { prepareStudy, runStudy, type StudyExecutor } from "../../commands/study/run.js";
import { summaryFile } from "../../commands/summary.js";
import { makeFinding, type Finding } from "../../core/finding.js";
import type { RunOptions } from "../../core/run.js";
import type { Range } from "../../figures/index.js";
import { REGIONS_FILE } from "../../reports/file-names.js";
import { TaskWorker, type Ending } from "../tasks/task-worker.js";
import type { TaskContext } from "../tasks/protocol.js";
import { blobOf, workOf, type ProjectFile, type Work } from "../project/files.js";
import { collect, exportJob, openerOf, type Outputs } from "./outputs.js";

type RowTasks = { analyseRow: typeof analyseRow; redrawRow: typeof redrawRow };

interface StudyRequest extends Work {
  workers: number;
  /** The workers' own script. */
  script: Blob;
}

/** The rows keep the cores busy, so each stays on its own thread. */
export function analyseRow(work: Work, context: TaskContext): Promise<Outputs> {
  return exportJob(work, { ...context, run: { ...context.run, workers: 1 } });
}

/** Draws a row's main figures again, in the study's colour ranges. */
export async function redrawRow({
  outputs,
  ranges,
}: {
  outputs: Outputs;
  ranges: Range[];
}): Promise<{ outputs: Outputs; thumbnail: Uint8Array }> {
  const view = await loadStudyView(outputs.summary.command);
  const openOutput = (name: string) => openFile(openerOf(outputs.files), name);
  const { files, fields, thumbnail } = await view.redraw(outputs.summary, openOutput, ranges);
  const fresh = [...files, summaryFile({ ...outputs.summary, ...fields })];
  const replaced = outputs.files.map(({ path, blob }) => {
    const file = fresh.find(({ name }) => name === path);
    return { path, blob: file ? blobOf(file.content) : blob };
  });
  return { outputs: { ...outputs, files: replaced }, thumbnail };
}

/** Gives each item to whichever worker is free. */
async function share<Item>(
  workers: readonly TaskWorker<RowTasks>[],
  items: readonly Item[],
  { stage, run }: { stage: string; run: RunOptions },
  perform: (worker: TaskWorker<RowTasks>, item: Item, index: number) => Promise<void>,
): Promise<void> {
  const waiting = items.entries();
  let done = 0;
  const work = async (worker: TaskWorker<RowTasks>) => {
    for (const [index, item] of waiting) {
      await perform(worker, item, index);
      run.signal?.throwIfAborted();
      run.onProgress?.({ stage, done: ++done, total: items.length });
    }
  };
  await Promise.all(workers.map(work));
}

function findingOfEnding(ending: Ending<unknown>): Finding {
  if (ending.kind !== "failed") return makeFinding("stopped", "error", {}, "It was stopped.");
  const { finding, code = "internal-error", message } = ending.fault;
  return finding ?? makeFinding(code, "error", {}, message);
}

/** It keeps each finished row's files in `stored`. */
function executorOf(
  workers: readonly TaskWorker<RowTasks>[],
  files: readonly ProjectFile[],
  stored: Map<StudyRow, Outputs>,
  run: RunOptions,
): StudyExecutor {
  return {
    analyse: (rows, onDone) =>
      share(workers, rows, { stage: "analysing", run }, async (worker, row, index) => {
        const ending = await worker.perform("analyseRow", workOf(row.job, files));
        if (ending.kind !== "done") return onDone(index, { failure: findingOfEnding(ending) });
        stored.set(row, ending.result);
        const table = ending.result.files.find(({ path }) => path === REGIONS_FILE);
        const regionsCsv = (await table?.blob.text()) ?? "";
        onDone(index, { summary: ending.result.summary, unchanged: false, regionsCsv });
      }),
    redraw: (redrawings, onDone) =>
      share(
        workers,
        redrawings,
        { stage: "drawing", run },
        async (worker, { row, ranges }, index) => {
          const outputs = stored.get(row) as Outputs;
          const ending = await worker.perform("redrawRow", { outputs, ranges });
          if (ending.kind !== "done") return onDone(index, { failure: findingOfEnding(ending) });
          stored.set(row, ending.result.outputs);
          onDone(index, ending.result);
        },
      ),
  };
}

export async function exportStudy(request: StudyRequest, { run }: TaskContext): Promise<Outputs> {
  const { job, manifest, files } = request;
  const study = await prepareStudy(job, { manifest }, openerOf(files));
  const workers = Array.from(
    { length: request.workers },
    () => new TaskWorker<RowTasks>(request.script),
  );
  const close = () => workers.forEach((worker) => worker.close());
  run.signal?.addEventListener("abort", close);
  const stored = new Map<StudyRow, Outputs>();
  const finished = await runStudy(study, executorOf(workers, files, stored, run)).finally(close);
  const gathered = await collect(finished.files);
  const rowFiles = study.rows.flatMap((row) =>
    (stored.get(row)?.files ?? []).map(({ path, blob }) => ({
      path: `${row.folder}/${path}`,
      blob,
    })),
  );
  return { ...gathered, files: [...gathered.files, ...rowFiles] };
}
