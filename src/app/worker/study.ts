// A batch: this worker plans and gathers it, and starts others for its rows.
import { LumitauError } from "../../core/errors.js";
import { causedBy, makeFinding, type Finding } from "../../core/finding.js";
import type { RunOptions } from "../../core/run.js";
import type { Range } from "../../figures/index.js";
import { REGIONS_FILE } from "../../jobs/file-names.js";
import { summaryFile } from "../../jobs/job.js";
import { openFile } from "../../jobs/open-file.js";
import { gatherStudy } from "../../jobs/study/gather.js";
import { loadStudyView, planStudy } from "../../jobs/study/plan.js";
import { isFinished, rowsToRedraw, type RowResult } from "../../jobs/study/results.js";
import { parseRegions } from "../../jobs/study/table.js";
import { requireUsableRow } from "../../jobs/study/usage.js";
import { Lane, type Ending } from "../lanes/lane.js";
import type { Context } from "../lanes/protocol.js";
import { blobOf, type Work } from "../project/files.js";
import { collect, exportJob, openerOf, type Outputs } from "./outputs.js";

interface StudyRequest extends Work {
  workers: number;
  /** The workers' own script. */
  script: Blob;
}

/** The rows keep the cores busy, so each stays on its own thread. */
export function analyseRow(work: Work, context: Context): Promise<Outputs> {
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

/** Gives each item to whichever lane is free. */
async function share<Item>(
  lanes: readonly Lane[],
  items: readonly Item[],
  { stage, run }: { stage: string; run: RunOptions },
  perform: (lane: Lane, item: Item) => Promise<void>,
): Promise<void> {
  const waiting = items.values();
  let done = 0;
  const work = async (lane: Lane) => {
    for (const item of waiting) {
      await perform(lane, item);
      run.signal?.throwIfAborted();
      run.onProgress?.({ stage, done: ++done, total: items.length });
    }
  };
  await Promise.all(lanes.map(work));
}

function failureOf(ending: Ending<unknown>): Finding {
  if (ending.kind !== "failed") return makeFinding("stopped", "error", {}, "It was stopped.");
  const { finding, code = "internal-error", message } = ending.fault;
  return finding ?? makeFinding(code, "error", {}, message);
}

async function runStudy({ job, manifest, files }: Work, lanes: Lane[], run: RunOptions) {
  const study = await planStudy(job, { manifest }, openerOf(files));
  await requireUsableRow(study);
  const results: RowResult[] = [];
  const stored = new Map<string, Outputs>();
  await share(
    lanes,
    [...study.rows.entries()],
    { stage: "analysing", run },
    async (lane, [index, row]) => {
      if (row.fault !== undefined) return void (results[index] = { row, failure: row.fault });
      const ending = await lane.perform("analyseRow", { job: row.job, files });
      if (ending.kind !== "done")
        return void (results[index] = { row, failure: failureOf(ending) });
      const table = await ending.result.files
        .find(({ path }) => path === REGIONS_FILE)
        ?.blob.text();
      results[index] = {
        row,
        summary: ending.result.summary,
        unchanged: false,
        regions: parseRegions(table ?? ""),
      };
      stored.set(row.folder, ending.result);
    },
  );

  const finished = results.filter(isFinished);
  if (finished.length === 0) {
    const [first] = results.flatMap((result) => (isFinished(result) ? [] : [result.failure]));
    const fault = causedBy(first, "study-failed", "error", {}, "Every acquisition failed.");
    throw new LumitauError("invalid-input", fault);
  }
  const view = await loadStudyView(job.command);
  const mapped = rowsToRedraw(view, finished);
  await share(lanes, mapped, { stage: "drawing", run }, async (lane, { result, ranges }) => {
    const outputs = stored.get(result.row.folder);
    if (!outputs) return;
    const ending = await lane.perform("redrawRow", { outputs, ranges });
    if (ending.kind !== "done") throw new LumitauError("cannot-write", failureOf(ending));
    stored.set(result.row.folder, ending.result.outputs);
    result.thumbnail = ending.result.thumbnail;
  });

  const gathered = await collect(gatherStudy(study, results));
  const rowFiles = finished.flatMap(({ row: { folder } }) =>
    (stored.get(folder)?.files ?? []).map(({ path, blob }) => ({
      path: `${folder}/${path}`,
      blob,
    })),
  );
  return { ...gathered, files: [...gathered.files, ...rowFiles] };
}

export async function exportStudy(request: StudyRequest, { run }: Context): Promise<Outputs> {
  const lanes = Array.from({ length: request.workers }, () => new Lane(request.script));
  const close = () => lanes.forEach((lane) => lane.close());
  run.signal?.addEventListener("abort", close);
  return runStudy(request, lanes, run).finally(close);
}
