// `probe fit`: a probe's calibration, from lifetimes at known pO2.
import { useMemo } from "preact/hooks";
import { OXYGEN_OPTIONS } from "../../commands/oxygen/options.js";
import { PROBE_FIT } from "../../commands/probe/command.js";
import { PROBE_FIT_OPTIONS } from "../../commands/probe/options.js";
import { formatNumber } from "../../figures/format.js";
import { Busy, freshness, Prompt, RemarkList, Stopped } from "../controls/activity.js";
import { InputField } from "../controls/file-field.js";
import { FormContext, useNewForm } from "../controls/form.js";
import { OptionField } from "../controls/option-field.js";
import { Sidebar } from "../controls/sidebar.js";
import { ExportButton } from "../export/dialog.js";
import { resultFor } from "../tasks/result-for.js";
import type { ResultOf } from "../tasks/task-types.js";
import { useTask } from "../tasks/use-task.js";
import { blobOf, madeFile } from "../project/files.js";
import { probeFitWork, stemOf } from "../project/jobs.js";
import { withSetting } from "../project/project.js";
import { save } from "../project/transfer.js";
import { useStudio } from "../studio.js";
import { FigureView } from "../views/figure-view.js";
import { ResultPanel } from "../views/panel.js";
import { usePages } from "../views/use-pages.js";

type ProbeView = ResultOf<"viewProbeFit">;

const { probe, tau0, kq } = OXYGEN_OPTIONS;
const TABLE_HELP = `${PROBE_FIT.inputs[0].help.replace(/^a/, "A")}.`;

function ProbeResults({ view: { curves, headings, rows } }: { view: ProbeView }) {
  const { indices, control } = usePages(rows.length);
  return (
    <>
      {curves.map(({ temperature, model, figures }) => (
        <ResultPanel
          title={temperature ? `At ${temperature}` : "Calibration"}
          aside={<span>{model} model</span>}
        >
          <table>
            <tbody>
              {figures.map(({ label, value }) => (
                <tr>
                  <th scope="row">{label}</th>
                  <td>{value}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </ResultPanel>
      ))}
      <ResultPanel title="Measurements">
        <table class="measurements">
          <thead>
            <tr>
              {headings.map((heading) => (
                <th>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {indices.map((index) => (
              <tr>
                {rows[index].map((value) => (
                  <td>{formatNumber(value)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {control}
      </ResultPanel>
    </>
  );
}

/** `text` is that of the probe file, once it answers the settings. */
function ProbeActions({ name, text }: { name: string; text?: string }) {
  const { change, take, show } = useStudio();
  const use = (content: string) => {
    change("oxygen", ({ settings }) => ({
      settings: withSetting(withSetting(settings, tau0.flag, ""), kq.flag, ""),
    }));
    take(Promise.resolve([madeFile(name, content)]), { screen: "oxygen", slot: probe.flag });
    show("oxygen");
  };
  return (
    <>
      <button disabled={!text} onClick={() => text && use(text)}>
        Use for oxygen
      </button>
      <button disabled={!text} onClick={() => text && save(name, blobOf(text))}>
        Save the probe
      </button>
    </>
  );
}

export function ProbeScreen() {
  const { project } = useStudio();
  const { shown } = project.probe;
  const work = useMemo(() => probeFitWork(project), [project.probe, project.files]);
  const task = useTask("viewProbeFit", work);
  const view = work && resultFor(task, shown);
  const form = useNewForm("probe", PROBE_FIT_OPTIONS, { input: shown }, task.fault);
  const isDone = task.status === "done";
  return (
    <FormContext.Provider value={form}>
      <Sidebar>
        <section>
          <InputField screen="probe" label="Measurements" help={TABLE_HELP} remark={view?.basis} />
          {form.options.map((option) => (
            <OptionField key={option.flag} option={option} />
          ))}
        </section>
      </Sidebar>
      <section class="stage">
        <div class="toolbar">
          <ProbeActions
            name={`${stemOf(shown ?? "")}-probe.yaml`}
            text={isDone ? view?.probeText : undefined}
          />
          <div class="actions">
            <ExportButton work={work} isReady={isDone} />
          </div>
        </div>
        <div class="scene">
          {view && (
            <div class="figures" {...freshness(task)}>
              <FigureView figure={view.figure} />
            </div>
          )}
          {task.isSlow && <Busy {...task} />}
          {work ? (
            <Stopped activity={task} />
          ) : (
            <Prompt title="Open a probe's measurements">
              <p>{TABLE_HELP}</p>
            </Prompt>
          )}
        </div>
        <div {...freshness(task)}>
          <RemarkList findings={view?.findings ?? []} />
        </div>
      </section>
      {view && (
        <aside class="results" aria-label="Results" {...freshness(task)}>
          <ProbeResults view={view} />
        </aside>
      )}
    </FormContext.Provider>
  );
}
