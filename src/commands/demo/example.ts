import type { OutputFile } from "../../reports/output-file.js";
import type { Job } from "../run-command.js";

/** Made-up measurements, each a whole file, and a job that analyses them. */
export interface Example {
  files: OutputFile[];
  job: Job;
}
