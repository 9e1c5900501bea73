import { group } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { argumentsOf, type Command } from "../command.js";
import { withFlags } from "../flags.js";
import { findCommand } from "../job.js";
import { openFile } from "../open-file.js";
import type { Open } from "../open.js";
import { parseSettings } from "../options.js";
import type { Job } from "../run-command.js";
import { folderNames } from "./folder-names.js";
import { manifestOf, readManifestTable, type Manifest } from "./manifest.js";
import { StudyFindings } from "./messages.js";
import { findNamedFiles, withNewerColumns, type Exists } from "./newer-columns.js";
import type { StudyView } from "./view.js";

/** One acquisition of a study. */
export interface StudyRow {
  /** Its stack or curves, as the user wrote them. */
  name: string;
  /** Its folder inside the study's. */
  folder: string;
  job: Job;
  labels: string[];
  /** Why it cannot run, if that is known already. */
  fault?: Finding;
}

/** A batch, as plain data. */
export interface Study {
  /** What the user asked for, before the manifest was applied. */
  job: Job;
  manifest?: string;
  /** The headers of the rows' `labels`. */
  labelColumns: string[];
  /** The label that the overview plots against. */
  groupBy?: string;
  rows: StudyRow[];
  findings: Finding[];
}

export interface StudyOptions {
  manifest?: string;
  groupBy?: string;
}

export function loadStudyView(commandName: string): Promise<StudyView> {
  const view = findCommand(commandName).loadStudyView?.();
  if (view) return view;
  throw new LumitauError("invalid-option", `${commandName} cannot run as a batch.`);
}

function manifestOfArguments({ inputs, settings }: Job, command: Command): Manifest {
  const shared = inputs.slice(0, argumentsOf(command, settings).length - 1);
  const rows = inputs.slice(shared.length).map((name, index) => ({
    line: index + 1,
    inputs: [...shared, name],
    name,
    settings: {},
    labels: [],
  }));
  return { labelColumns: [], rows, newerColumns: [] };
}

function findLabel(name: string, labelColumns: readonly string[]): string {
  const column = labelColumns.find((label) => label.toLowerCase() === name.trim().toLowerCase());
  if (column !== undefined) return column;
  const choices =
    labelColumns.length > 0 ? `It has ${labelColumns.join(", ")}.` : "Give --manifest.";
  throw new LumitauError(
    "invalid-option",
    `--group-by: The study has no column "${name}". ${choices}`,
  );
}

/** A copied row whose path was not changed would pass for another animal. */
function warnOfRepeats(rows: Manifest["rows"], findings: StudyFindings): void {
  const jobs = group(rows, ({ inputs, settings }) => JSON.stringify([inputs, settings]));
  for (const [{ name }, ...repeats] of jobs.values()) {
    if (repeats.length === 0 || name === "") continue;
    findings.warn("acquisition-repeated", { input: name, times: repeats.length + 1 });
  }
}

/** Applies a manifest that has been read. It opens no file, so the app can do it at every change. */
export function studyOf(
  job: Job,
  options: StudyOptions,
  { labelColumns, newerColumns, ...listed }: Manifest,
  exists: Exists,
  findings: StudyFindings,
): Study {
  const command = findCommand(job.command);
  const jobs = listed.rows.map(({ name, inputs, settings }) => ({
    input: name,
    hasSetup: inputs.length > 1 && (inputs[0] ?? job.inputs.at(0)) !== undefined,
    settings: { ...job.settings, ...settings },
  }));
  const settings = withNewerColumns(jobs, newerColumns, exists, findings);
  const rows = listed.rows.map((row, index) => ({ ...row, settings: settings[index] }));
  warnOfRepeats(rows, findings);
  const folders = folderNames(rows.map(({ name, line }) => name || `line ${line}`));
  return {
    job,
    manifest: options.manifest,
    labelColumns,
    groupBy: options.groupBy && findLabel(options.groupBy, labelColumns),
    findings: findings.list,
    rows: rows.map(({ line, name, labels, ...row }, index) => {
      const wanted = argumentsOf(command, row.settings);
      const given = row.inputs.map((path, position) => path ?? job.inputs.at(position) ?? "");
      const inputs = given.slice(0, -wanted.length).some(Boolean)
        ? given
        : given.slice(-wanted.length);
      const missing = wanted.find((_, position) => inputs[position] === "");
      return {
        name,
        folder: folders[index],
        labels,
        job: { command: job.command, inputs, settings: row.settings },
        fault:
          missing &&
          findings.error("invalid-input", "row-incomplete", {
            line,
            column: missing.name.toLowerCase(),
          }).findings[0],
      };
    }),
  };
}

async function plan(job: Job, command: Command, options: StudyOptions, open: Open): Promise<Study> {
  // A bad flag is wrong usage, not a fault in every row.
  const findings = new StudyFindings(parseSettings(command.options, job.settings).force === true);
  if (
    options.manifest !== undefined &&
    job.inputs.length >= argumentsOf(command, job.settings).length
  ) {
    const fault = `Both --manifest and ${job.inputs.at(-1)} name acquisitions. Give one or the other.`;
    throw new LumitauError("invalid-option", fault);
  }
  const { manifest: path } = options;
  const read = async (file: string) =>
    manifestOf(
      file,
      await readManifestTable(await openFile(open, file), command),
      command,
      findings,
    );
  const manifest = path === undefined ? manifestOfArguments(job, command) : await read(path);
  const exists = await findNamedFiles(manifest.newerColumns, open);
  return studyOf(job, options, manifest, exists, findings);
}

/** Turns a job with several inputs, or a manifest, into a job for each acquisition. */
export async function planStudy(job: Job, options: StudyOptions, open: Open): Promise<Study> {
  const command = findCommand(job.command);
  try {
    return await plan(job, command, options, open);
  } catch (error) {
    throw withFlags(error, command.options);
  }
}
