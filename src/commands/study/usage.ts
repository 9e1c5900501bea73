import { LumitauError } from "../../core/errors.js";
import { withFlags } from "../flags.js";
import { findCommand } from "../job.js";
import { parseSettings } from "../options.js";
import type { Study } from "./plan.js";

/** Settings that suit no row are wrong usage. Where some rows can run, the others fail alone. */
export async function requireUsableRow({ job, rows }: Study): Promise<void> {
  const command = findCommand(job.command);
  const faults: LumitauError[] = [];
  for (const { job: row } of rows.filter(({ fault }) => !fault)) {
    try {
      return await command.check?.(row.inputs, parseSettings(command.options, row.settings));
    } catch (error) {
      if (!(error instanceof LumitauError)) throw error;
      faults.push(error);
    }
  }
  if (faults.length > 0) throw withFlags(faults[0], command.options);
}
