import type { RunOptions } from "../../core/run.js";
import type { JobContext } from "../../commands/command.js";
import { parseSettings, type OptionTable } from "../../commands/options.js";
import type { Work } from "../project/files.js";
import { openerOf } from "./outputs.js";

/** What the command's own work is given, for a task that also shows the result. */
export function jobContextOf<Table extends OptionTable>(
  table: Table,
  { job, files }: Work,
  run: RunOptions,
): JobContext<Table> {
  return { ...job, values: parseSettings(table, job.settings), open: openerOf(files), run };
}
