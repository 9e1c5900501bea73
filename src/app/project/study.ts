// A manifest's rows, by the planning that the command does.
import { argumentsOf } from "../../commands/command.js";
import { findCommand, filesNamedBy } from "../../commands/job.js";
import type { Job } from "../../commands/run-command.js";
import { manifestOf, type Manifest } from "../../commands/study/manifest.js";
import { StudyFindings } from "../../commands/study/messages.js";
import { studyOf } from "../../commands/study/plan.js";
import type { Finding } from "../../core/finding.js";
import { existsAmong, filesAt, merged, workOf, type ProjectFile, type Work } from "./files.js";
import { keeping, type StudyEntry, type OpenStudy } from "./project.js";

/** A screen's controls show the columns of all its commands. */
export const STUDY_COMMANDS = {
  oxygen: ["oxygen"],
  tomography: ["dot fit", "dot reconstruct"],
};

type Listing = Pick<OpenStudy, "manifest" | "table">;

/** A table is interpreted once for each command, however often the settings change. */
const manifests = new WeakMap<Listing["table"], Map<string, [Manifest, readonly Finding[]]>>();

function manifestFor(command: string, { manifest: path, table }: Listing) {
  const known = manifests.get(table) ?? new Map<string, [Manifest, readonly Finding[]]>();
  // A misspelt column only warns here, so that the rows can be seen. The export refuses it.
  const findings = new StudyFindings(true);
  const entry = known.get(command) ?? [
    manifestOf(path, table, findCommand(command), findings),
    findings.list,
  ];
  manifests.set(table, known.set(command, entry));
  return entry;
}

function plan(job: Job, listing: Listing, files: readonly ProjectFile[]) {
  const [manifest, ofReading] = manifestFor(job.command, listing);
  const findings = new StudyFindings(true);
  findings.add(ofReading);
  const options = { manifest: listing.manifest };
  return { manifest, study: studyOf(job, options, manifest, existsAmong(files), findings) };
}

/** Every path that a manifest may name, and those of its acquisitions. Throws if it is unusable. */
export function pathsNamedBy(listing: Listing, screen: keyof typeof STUDY_COMMANDS) {
  const plans = STUDY_COMMANDS[screen].map((command) =>
    plan({ command, inputs: [], settings: {} }, listing, []),
  );
  const named = plans.flatMap(({ manifest: { newerColumns }, study }) => [
    ...study.rows.flatMap(({ job }) => filesNamedBy(job)),
    ...newerColumns.flatMap(({ option, texts }) => (option.kind === "file" ? texts : [])),
  ]);
  return {
    named,
    acquisitions: plans[0].manifest.rows.flatMap(({ inputs }) => inputs.at(-1) ?? []),
  };
}

/** The rows with what the manifest gives each, under these shared settings. */
export function readRows(
  listing: Listing,
  screen: keyof typeof STUDY_COMMANDS,
  { settings, setup }: OpenStudy["shared"],
  files: readonly ProjectFile[],
): Pick<OpenStudy, "rows" | "findings"> {
  const plans = STUDY_COMMANDS[screen].map((command) =>
    plan({ command, inputs: setup === undefined ? [] : [setup], settings }, listing, files),
  );
  const ownOf = (index: number) =>
    plans.flatMap(({ manifest: { rows, newerColumns }, study }) => {
      const planned = study.rows[index].job.settings;
      const applied = newerColumns.filter(
        ({ option, texts }) => planned[option.flag] === texts[index],
      );
      return [
        ...Object.entries(rows[index].settings),
        ...applied.map(({ option, texts }) => [option.flag, texts[index]] as const),
      ];
    });
  const rows = plans[0].manifest.rows.flatMap(({ inputs, labels }, index): StudyEntry[] => {
    const path = inputs.at(-1);
    const own = Object.fromEntries(ownOf(index));
    return path === undefined ? [] : [{ index, path, labels, own, setup: inputs.at(-2) }];
  });
  // One command's flag is a stray column to the other.
  const findings = plans[0].study.findings.filter(({ code, values }) =>
    plans.every(({ study }) =>
      study.findings.some((each) => each.code === code && each.values.column === values.column),
    ),
  );
  return { rows, findings };
}

/**
 * The shown row's work, as the command plans it. `job` has the study's shared settings, and
 * `drawn` the files that they name beside the open ones.
 */
export function rowWork(
  job: Job,
  study: OpenStudy & { shown: StudyEntry },
  files: readonly ProjectFile[],
  drawn: readonly ProjectFile[] = [],
): Work {
  const { manifest, shown, shared } = study;
  const takesSetup = argumentsOf(findCommand(job.command), job.settings).length > 1;
  const inputs = takesSetup && shared.setup !== undefined ? [shared.setup] : [];
  const whole = { ...job, inputs, out: "lumitau-study" };
  const row = plan(whole, study, files).study.rows[shown.index];
  return {
    ...workOf({ ...row.job, out: job.out }, merged(files, drawn)),
    study: { job: whole, manifest, ownFlags: Object.keys(shown.own), drawn },
  };
}

/** The whole study that a row's work belongs to, with what the screen has added, such as colours. */
export function studyWork(
  { job: row, study: whole }: Work,
  study: OpenStudy,
  files: readonly ProjectFile[],
): Work | undefined {
  if (!whole) return undefined;
  const added = keeping(row.settings, (flag) => !whole.ownFlags.includes(flag));
  const job = { ...whole.job, settings: { ...whole.job.settings, ...added } };
  const paths = plan(job, study, files).study.rows.flatMap((each) => filesNamedBy(each.job));
  const { manifest, drawn } = whole;
  return { job, manifest, files: filesAt([manifest, ...paths], merged(files, drawn)) };
}
