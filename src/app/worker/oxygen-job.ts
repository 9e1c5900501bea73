import type { JobContext } from "../../commands/command.js";
import { findCommand } from "../../commands/job.js";
import { parseSettings } from "../../commands/options.js";
import type { OXYGEN_OPTIONS, OxygenValues } from "../../commands/oxygen/options.js";
import type { Quantity } from "../../reports/oxygen/quantity.js";
import { checkSettings } from "../../commands/oxygen/settings.js";
import type { Job } from "../../commands/run-command.js";
import type { RunOptions } from "../../core/run.js";
import type { Work } from "../project/files.js";
import { openerOf } from "./outputs.js";

export const quantityOf = ({ command }: Job): Quantity =>
  command === "oxygen" ? "po2" : "lifetime";

/** The settings of `oxygen` or `lifetime`, checked as the command checks them. */
export function valuesOf(job: Job): OxygenValues {
  const values = parseSettings(findCommand(job.command).options, job.settings) as OxygenValues;
  checkSettings(quantityOf(job), job.inputs[0], values);
  return values;
}

export function contextOf(
  { job, files }: Work,
  run: RunOptions,
): JobContext<typeof OXYGEN_OPTIONS> {
  return { ...job, values: valuesOf(job), open: openerOf(files), run };
}
