// `dot unmix`, of results that were made in the app or opened as folders.
import { useMemo } from "preact/hooks";
import { UNMIX_OPTIONS } from "../../commands/dot/unmix-options.js";
import { baseName } from "../../core/paths.js";
import { formatWithError } from "../../figures/format.js";
import { formatEstimate, CONCENTRATION_LOOKS } from "../../reports/dot/unmix-quantities.js";
import { Busy, freshness, Prompt, RemarkList, Stopped } from "../controls/activity.js";
import { InputField } from "../controls/file-field.js";
import { FormContext, useNewForm } from "../controls/form.js";
import { OptionField } from "../controls/option-field.js";
import { Sidebar } from "../controls/sidebar.js";
import { ExportButton } from "../export/dialog.js";
import { useTask } from "../tasks/use-task.js";
import { unmixWork } from "../project/jobs.js";
import { useStudio } from "../studio.js";
import { ResultPanel } from "../views/panel.js";
import type { Unmixing } from "../worker/unmix.js";
import { mapDisplays, useDisplays, type ResultTab } from "./displays.js";
import { KeyFigures } from "./panels.js";

function tabsOf({ maps, geometry, spectrum }: Unmixing): ResultTab[] {
  return [
    ...(geometry ? mapDisplays(maps, geometry) : []),
    { title: "Spectrum", figure: () => spectrum },
  ];
}

function Results({ unmixing: { parts, quantities, wavelengths } }: { unmixing: Unmixing }) {
  return (
    <>
      {parts.map(({ name, estimate }, index) => (
        <ResultPanel
          title={index === 0 ? "Bulk" : name}
          aside={!estimate.errors && <span>Mean of the maps</span>}
        >
          <KeyFigures
            figures={quantities.map((quantity) => ({
              label: `${CONCENTRATION_LOOKS[quantity].symbol} (${CONCENTRATION_LOOKS[quantity].unit})`,
              value: formatEstimate(estimate, quantity),
            }))}
          />
        </ResultPanel>
      ))}
      <ResultPanel title="Wavelengths">
        <table class="values">
          <thead>
            <tr>
              <th>Result</th>
              <th>nm</th>
              <th>Bulk μa (mm⁻¹)</th>
            </tr>
          </thead>
          <tbody>
            {wavelengths.map(({ folder, wavelengthNm, muaPerMm, muaSdPerMm }) => (
              <tr>
                <th scope="row" title={folder}>
                  {baseName(folder)}
                </th>
                <td>{wavelengthNm}</td>
                <td>{formatWithError(muaPerMm, muaSdPerMm)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </ResultPanel>
    </>
  );
}

export function UnmixScreen() {
  const { project } = useStudio();
  const { paths, shown } = project.unmix;
  const work = useMemo(() => unmixWork(project), [project.unmix, project.files]);
  const task = useTask("unmixAbsorbers", work);
  const form = useNewForm("unmix", UNMIX_OPTIONS, { input: shown }, task.fault);
  const unmixing = work && task.result;
  const displays = useMemo(() => (unmixing ? tabsOf(unmixing) : []), [unmixing]);
  const { control, content } = useDisplays(displays, paths.join());
  const fading = freshness(task);
  return (
    <FormContext.Provider value={form}>
      <Sidebar>
        <section>
          <InputField
            screen="unmix"
            label="Results"
            help="A fit or an image for each wavelength. All of them are unmixed together."
            remark={paths.map(baseName).join(", ")}
          />
          {form.options.map((option) => (
            <OptionField key={option.flag} option={option} />
          ))}
        </section>
      </Sidebar>
      <div class="toolbar">
        {control}
        <div class="actions">
          <ExportButton work={work} isReady={task.status === "done"} outputs={unmixing?.outputs} />
        </div>
      </div>
      <section class="stage">
        <div class="scene">
          <div class="maps" {...fading}>
            {content}
          </div>
          {task.isSlow && <Busy {...task} doing="Unmixing" />}
          {!work && (
            <Prompt title="Open a result for each wavelength">
              <p>
                Under Tomography, give the Wavelength, fit or reconstruct, and press Keep for
                unmixing. Or drop folders here that <code>dot fit</code> or{" "}
                <code>dot reconstruct</code> wrote.
              </p>
            </Prompt>
          )}
          <Stopped activity={task} />
        </div>
        {unmixing && (
          <div {...fading}>
            <RemarkList findings={unmixing.outputs.findings} />
          </div>
        )}
      </section>
      {unmixing && (
        <aside class="results" aria-label="Concentrations" {...fading}>
          <Results unmixing={unmixing} />
        </aside>
      )}
    </FormContext.Provider>
  );
}
