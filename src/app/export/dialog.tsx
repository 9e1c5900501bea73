import { useEffect, useRef, useState } from "preact/hooks";
import { formatNumber } from "../../figures/format.js";
import { findCommand } from "../../commands/job.js";
import { baseName } from "../../core/paths.js";
import { threadLimit } from "../../workers/pool.js";
import { Busy, RemarkList } from "../controls/activity.js";
import { plainChoices, Segments, Select } from "../controls/choice.js";
import { Sentence } from "../controls/form.js";
import { Icon, IconButton } from "../controls/icon.js";
import { wordingOf } from "../tasks/protocol.js";
import { workerScript } from "../tasks/script.js";
import { useTask, type Activity } from "../tasks/use-task.js";
import { merged, workOf, type NamedBlob, type ProjectFile, type Work } from "../project/files.js";
import { stemOf } from "../project/jobs.js";
import type { Acquisitions } from "../project/project.js";
import { studyWork } from "../project/study.js";
import { save } from "../project/transfer.js";
import { useStudio } from "../studio.js";
import type { Outputs } from "../worker/outputs.js";
import { CommandLine } from "./command-line.js";
import { exported } from "./unsaved.js";

const MAX_LISTED = 300;

type Scope = "one" | "all" | "manifest";

interface ExportProps {
  work: Work;
  /** What the same settings can also be run on. */
  batch?: Acquisitions;
  /** Those of `work`, if it has been run already. */
  outputs?: Outputs;
}

/** A batch or a study has the settings that the screen has. */
function widened(
  work: Work,
  scope: Scope,
  batch: Acquisitions | undefined,
  open: readonly ProjectFile[],
): Work {
  if (!batch || scope === "one") return work;
  if (scope === "manifest") return (batch.study && studyWork(work, batch.study, open)) ?? work;
  const inputs = [...work.job.inputs.slice(0, -1), ...batch.paths];
  return workOf({ ...work.job, inputs, out: "lumitau-study" }, merged(open, work.files));
}

/** The outputs where `--out` puts them, beside the inputs that exist only in the app. */
function bundleOf({ job, files }: Work, outputs: Outputs): NamedBlob[] {
  const folder = findCommand(job.command).output === "folder" ? `${job.out}/` : "";
  return [
    ...outputs.files.map(({ path, blob }) => ({ path: folder + path, blob })),
    ...files.filter(({ isMade }) => isMade),
  ];
}

function sizeOf({ size }: Blob): string {
  return size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${formatNumber(size / 1e6, 3)} MB`;
}

function Progress({ activity }: { activity: Activity }) {
  if (activity.status === "running") return <Busy {...activity} />;
  if (activity.status === "cancelled")
    return (
      <p>
        Cancelled.{" "}
        <button class="link" onClick={activity.retry}>
          Run again
        </button>
      </p>
    );
  return activity.fault ? (
    <p class="fault" role="alert">
      <Sentence text={wordingOf(activity.fault)} />
    </p>
  ) : null;
}

function Files({ work, outputs }: { work: Work; outputs: Outputs }) {
  const [isWanted, setWanted] = useState(false);
  const files = bundleOf(work, outputs);
  const zip = useTask("zipOutputs", isWanted ? files : undefined);
  const saveAs = (name: string, blob: Blob) => {
    exported.add(outputs);
    save(name, blob);
  };
  const saveZip = () => {
    if (zip.result) saveAs(`${stemOf(work.job.out ?? "lumitau")}.zip`, zip.result);
  };
  useEffect(saveZip, [zip.result]);
  return (
    <>
      <pre class="lines">{outputs.lines.join("\n")}</pre>
      <RemarkList findings={outputs.findings.filter(({ severity }) => severity === "warning")} />
      <ul class="files" aria-label="Files">
        {files.slice(0, MAX_LISTED).map(({ path, blob }) => (
          <li>
            <button
              class="link"
              title={`Save ${path}`}
              onClick={() => saveAs(baseName(path), blob)}
            >
              {path.replace(`${work.job.out}/`, "")}
            </button>
            <span>{sizeOf(blob)}</span>
          </li>
        ))}
      </ul>
      <div class="row">
        <button class="primary" onClick={() => (zip.result ? saveZip() : setWanted(true))}>
          <Icon name="save" />
          Save all {files.length} as a zip
        </button>
        <Progress activity={zip} />
      </div>
    </>
  );
}

function ExportDialog({
  work: single,
  batch,
  outputs: given,
  onClose,
}: ExportProps & { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const { project } = useStudio();
  const [scope, setScope] = useState<Scope>("one");
  const [workers, setWorkers] = useState(threadLimit({}));
  const work = widened(single, scope, batch, project.files);
  const one = useTask("exportJob", scope === "one" && !given ? work : undefined);
  const study = useTask(
    "exportStudy",
    scope === "one" ? undefined : { ...work, workers, script: workerScript() },
  );
  const task = scope === "one" ? one : study;
  const outputs = task.status === "done" ? task.result : scope === "one" ? given : undefined;
  const scopes: [Scope, string][] = [["one", baseName(single.job.inputs.at(-1) ?? "")]];
  // The files of a series are one job already.
  const isOneOfBatch = single.job.inputs.filter((path) => batch?.paths.includes(path)).length === 1;
  if (single.study) scopes.push(["manifest", `The study in ${baseName(single.study.manifest)}`]);
  else if (batch && batch.paths.length > 1 && isOneOfBatch)
    scopes.push(["all", `All ${batch.paths.length} as a batch`]);
  const counts = Array.from({ length: threadLimit({}) }, (_, index) => String(index + 1));
  return (
    <dialog ref={dialog} aria-label="Export" onClose={onClose}>
      <div class="heading">
        <h2>Export</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {scopes.length > 1 && (
        <div class="row">
          <Segments label="What to export" value={scope} choices={scopes} onChange={setScope} />
          <label class="inline">
            Workers{" "}
            <Select
              label="Workers"
              value={String(workers)}
              choices={plainChoices(counts)}
              onChange={(count) => setWorkers(Number(count))}
            />
          </label>
        </div>
      )}
      <div class="outcome">
        {outputs ? (
          <Files key={scope} work={work} outputs={outputs} />
        ) : (
          <Progress activity={task} />
        )}
      </div>
      <CommandLine work={work} />
    </dialog>
  );
}

export function ExportButton({
  isReady,
  work,
  ...props
}: Partial<ExportProps> & { isReady: boolean }) {
  // What is exported is what stood on the screen when the button was pressed.
  const [opened, setOpened] = useState<ExportProps>();
  return (
    <>
      <button
        class="primary"
        disabled={!isReady || !work}
        onClick={() => setOpened(work && { ...props, work })}
      >
        Export…
      </button>
      {opened && <ExportDialog {...opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}
