import { join } from "node:path";
import { inFlags } from "../commands/flags.js";
import { findCommand, filesNamedBy } from "../commands/job.js";
import type { Job } from "../commands/run-command.js";
import { STUDY_FILES } from "../commands/study/gather.js";
import type { Study, StudyRow } from "../commands/study/plan.js";
import { isFinished, type RowResult } from "../commands/study/results.js";
import { prepareStudy, runStudy, type StudyExecutor } from "../commands/study/run.js";
import type { RowTask, RowOutcome } from "./row-tasks.js";
import type { Invocation } from "./invoke.js";
import { RowPool } from "./row-pool.js";
import { OutputFolder, type Writer } from "./output-folder.js";
import { folderFindings, placeRows } from "./row-folders.js";
import { EXIT_FAILED, type RunFlags } from "./run-flags.js";
import { ownerOf } from "./stored-result.js";
import type { Terminal } from "./terminal.js";

interface Batch {
  /** With the folders that its rows would have had, were none taken. */
  planned: Study;
  out: string;
  folder: OutputFolder;
  writer: Writer;
  pool: RowPool;
  terminal: Terminal;
  resume: boolean;
}

function rowReporter({ planned, folder, terminal }: Batch): (result: RowResult) => void {
  const { options } = findCommand(planned.job.command);
  let count = 0;
  let isCleared = false;
  return (result) => {
    const title = `[${++count}/${planned.rows.length}] ${result.row.folder}`;
    if (!isFinished(result))
      return terminal.tell(`${title}: error: ${inFlags(result.failure, options)}`);
    // The earlier table no longer matches the rows, even if this run is interrupted.
    if (!result.unchanged && !isCleared) {
      isCleared = true;
      folder.clear();
    }
    terminal.tell(`${title}: ${result.unchanged ? "unchanged, so skipped" : "done"}`);
    for (const warning of result.summary.warnings) terminal.tell(`  warning: ${warning}`);
  };
}

function executorOf(batch: Batch): StudyExecutor {
  const { planned, out, writer, pool, resume } = batch;
  const { overwrite } = writer;
  const taskOf = ({ folder, job }: StudyRow) => ({ folder: join(out, folder), job, overwrite });
  const perform = <Kind extends RowTask>(
    tasks: Kind[],
    onDone: (index: number, outcome: RowOutcome<Kind>) => void,
  ) =>
    pool.perform(tasks, (index, outcome) => {
      if (outcome.overwritten.length > 0) writer.onOverwritten(outcome.overwritten);
      onDone(index, outcome);
    });
  return {
    analyse: (rows, onDone) =>
      perform(
        rows.map((row) => ({ kind: "analyse" as const, ...taskOf(row), resume })),
        onDone,
      ),
    redraw: (redrawings, onDone) =>
      perform(
        redrawings.map(({ row, ...rest }) => ({
          kind: "redraw" as const,
          ...taskOf(row),
          ...rest,
        })),
        onDone,
      ),
    onResult: rowReporter(batch),
    findingsOn: (results) => folderFindings(out, planned.rows, results),
  };
}

/** Runs a job for each acquisition, into a folder of its own under `out`, and gathers the study. */
export async function storeStudy(
  job: Job,
  out: string,
  flags: RunFlags,
  invocation: Invocation,
): Promise<void> {
  const { terminal, run } = invocation;
  const { inputs } = invocation.writer;
  const planned = await prepareStudy(job, flags, inputs.open);
  for (const row of planned.rows) filesNamedBy(row.job).forEach((path) => inputs.protect(path));
  const writer = { ...invocation.writer, owner: ownerOf({ ...job, manifest: flags.manifest }) };

  await OutputFolder.locked(out, writer, async (folder) => {
    folder.requireRoom(STUDY_FILES);
    const study = { ...planned, rows: await placeRows(out, planned.rows, writer, run.signal) };
    const [pool, resume] = [new RowPool(run, inputs), flags.resume ?? false];
    const executor = executorOf({ planned, out, folder, writer, terminal, pool, resume });
    const { results, files } = await runStudy(study, executor).finally(async () => {
      await pool.close();
      if (run.signal.aborted) terminal.tell("Finished rows are kept. Add --resume to go on.");
    });
    terminal.finish(await folder.store(files), out);
    if (!results.every(isFinished)) process.exitCode = EXIT_FAILED;
  });
}
