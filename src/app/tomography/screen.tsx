import { useEffect, useState } from "preact/hooks";
import { formatNumber, formatWithError } from "../../figures/format.js";
import { perLength, type MapGeometry } from "../../jobs/dot/geometry.js";
import { QUANTITIES } from "../../jobs/dot/image-figures.js";
import { RECONSTRUCT_OPTIONS } from "../../jobs/dot/options.js";
import { Busy, freshness, Prompt, RemarkList, Stopped } from "../controls/activity.js";
import { FileField, InputField } from "../controls/file-field.js";
import { FormContext, useForm, useNewForm } from "../controls/form.js";
import { OptionField } from "../controls/option-field.js";
import { OptionGroups, Sidebar } from "../controls/sidebar.js";
import { ExportButton } from "../export/dialog.js";
import { useTask } from "../lanes/use-task.js";
import { drawOn } from "../phantom/draw-on.js";
import { useStudio } from "../studio.js";
import { Panel } from "../views/panel.js";
import { useLayer } from "../views/use-layer.js";
import { VolumeView } from "../views/volume-view.js";
import type { Solution } from "../worker/tomography.js";
import { Convergence, CurvePanel, Residuals } from "./plots.js";
import { useSolver } from "./use-solver.js";

function Controls({ remark }: { remark?: string }) {
  const [{ project, change }, { options }] = [useStudio(), useForm()];
  const { group } = RECONSTRUCT_OPTIONS.irf;
  return (
    <Sidebar>
      <section>
        <FileField
          slot="setup"
          label="Setup"
          help="The domain, a starting guess and the fibres, as YAML or JSON."
          path={project.tomography.setup}
          onChange={(setup) => change("tomography", () => ({ setup }))}
        />
        <InputField
          screen="tomography"
          label="Measured curves"
          help="A table, a SNIRF file, or a folder of files such as s1d2.asc. Several are a batch."
          remark={remark}
        />
        {options
          .filter((option) => option.group === group)
          .map((option) => (
            <OptionField key={option.flag} option={option} />
          ))}
      </section>
      <OptionGroups except={[group]} />
    </Sidebar>
  );
}

function BulkPanel({
  solution: { bulk, misfit, pairs, image },
  geometry,
}: {
  solution: Solution;
  geometry: MapGeometry;
}) {
  const figure = (name: "mua" | "musp", error: number) => (
    <div>
      <dt>
        {QUANTITIES[name].symbol} ({perLength(geometry.units)})
      </dt>
      <dd>{formatWithError(bulk[name], error)}</dd>
    </div>
  );
  return (
    <Panel
      title={image ? "Baseline" : "Bulk fit"}
      aside={
        <span>
          {pairs.length} pairs, reduced χ² {formatNumber(misfit.reducedChiSquare, 3)}
        </span>
      }
    >
      <dl class="key-figures">
        {figure("mua", bulk.muaError)}
        {figure("musp", bulk.muspError)}
      </dl>
    </Panel>
  );
}

function Missing() {
  const studio = useStudio();
  const { setup, shown } = studio.project.tomography;
  return (
    <Prompt
      title={`Open ${[!setup && "a setup", !shown && "measured curves"].filter(Boolean).join(" and ")}`}
    >
      <p>Drop the files here. The instrument response and a reference can come with them.</p>
      {setup && <button onClick={() => drawOn(studio, setup)}>Simulate this setup instead</button>}
    </Prompt>
  );
}

export function TomographyScreen() {
  const { project } = useStudio();
  const { setup, shown } = project.tomography;
  const solvers = { fit: useSolver("fit"), image: useSolver("image") };
  const [chosen, choose] = useState<keyof typeof solvers>("image");
  const { task, work, isOutdated, start, solution, unfinished } = solvers[chosen];
  const preview = useTask("viewCurves", solvers.image.work);
  const activity = isOutdated || !["done", "running"].includes(preview.status) ? preview : task;
  const form = useNewForm(
    "tomography",
    RECONSTRUCT_OPTIONS,
    { setup, input: shown },
    activity.fault,
  );
  const [focus, setFocus] = useState<number[]>();
  useEffect(() => setFocus(undefined), [setup, shown]);

  const view =
    preview.answered?.job.inputs.join() === [setup, shown].join() ? preview.result : undefined;
  const { image, history, pairs } = { ...unfinished, ...solution };
  const medium = image ?? view?.medium;
  const { layer, control } = useLayer(image);
  const isStale = isOutdated && pairs !== undefined;
  const standing = freshness(pairs ? { status: isStale ? "idle" : "done" } : preview);
  const starter = (name: keyof typeof solvers, title: string) => {
    const isShown = name === chosen && !isOutdated && ["running", "done"].includes(task.status);
    const onClick = () => {
      choose(name);
      solvers[name].start();
    };
    return (
      <button
        class={name === "image" ? "primary" : undefined}
        disabled={!work || isShown}
        onClick={onClick}
      >
        {title}
      </button>
    );
  };
  const remarks = solution?.outputs ?? view;
  return (
    <FormContext.Provider value={form}>
      <Controls
        remark={view && `${view.curves.pairs.length} pairs, ${view.curves.timesNs.length} bins`}
      />
      <section class="stage">
        <div class="toolbar">
          {control ?? (medium && <span class="subject">The domain and its fibres</span>)}
          <div class="actions">
            {starter("fit", "Fit the bulk")}
            {starter("image", "Reconstruct")}
            <ExportButton
              work={work}
              isReady={solution !== undefined && !isOutdated}
              outputs={solution?.outputs}
              batch={project.tomography}
            />
          </div>
        </div>
        <div class="scene">
          <div class="maps" {...standing}>
            {medium && (
              <VolumeView
                medium={medium}
                layer={layer}
                isOutline={!image}
                focus={image && focus}
                onFocus={(next) => image && setFocus(next)}
              />
            )}
          </div>
          {task.status === "running" ? (
            <Busy {...task} />
          ) : (
            preview.isSlow && <Busy {...preview} doing="Reading" />
          )}
          {!work && <Missing />}
          <Stopped activity={activity} />
          {isStale && !preview.fault && (
            <Prompt title="The settings have changed">
              <p>This result belongs to the earlier ones.</p>
              <button class="primary" onClick={start}>
                Run again
              </button>
            </Prompt>
          )}
        </div>
        {remarks && (
          <div {...standing}>
            <RemarkList findings={remarks.findings} />
          </div>
        )}
      </section>
      {view && (
        <aside class="results" aria-label="Results" {...standing}>
          {solution && <BulkPanel solution={solution} geometry={view.medium.geometry} />}
          <CurvePanel view={view} fits={solution?.pairs} />
          {history && <Convergence history={history} />}
          {pairs && <Residuals pairs={pairs} geometry={(medium ?? view.medium).geometry} />}
        </aside>
      )}
    </FormContext.Provider>
  );
}
