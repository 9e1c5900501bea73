import type { RunOptions } from "../../core/run.js";
import type { JobContext } from "../../jobs/command.js";
import { findCommand, type Job } from "../../jobs/job.js";
import { parseSettings } from "../../jobs/options.js";
import type { OXYGEN_OPTIONS, OxygenValues } from "../../jobs/oxygen/options.js";
import type { Quantity } from "../../jobs/oxygen/quantity.js";
import { checkSettings } from "../../jobs/oxygen/settings.js";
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
