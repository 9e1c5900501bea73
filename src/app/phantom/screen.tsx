import { useEffect, useMemo, useState } from "preact/hooks";
import { SIMULATE_OPTIONS } from "../../commands/dot/options.js";
import { significant } from "../../core/numbers.js";
import { threeInclusionPhantom } from "../../tomography/phantoms.js";
import type { Inclusion, Setup } from "../../tomography/setup/types.js";
import { timeUnitNs } from "../../tomography/setup/units.js";
import { Busy, freshness, RemarkList, Stopped } from "../controls/activity.js";
import { FileField } from "../controls/file-field.js";
import { FormContext, useNewForm } from "../controls/form.js";
import { Group, OptionGroups, Sidebar } from "../controls/sidebar.js";
import { ExportButton } from "../export/dialog.js";
import type { Fault } from "../tasks/protocol.js";
import { useTask } from "../tasks/use-task.js";
import { appNote } from "../messages.js";
import { merged } from "../project/files.js";
import { phantomFile, simulationWork } from "../project/jobs.js";
import type { Project } from "../project/project.js";
import { useStudio } from "../studio.js";
import { useLayer } from "../views/use-layer.js";
import { VolumeView } from "../views/volume-view.js";
import { PhantomCurves } from "./curves.js";
import {
  addInclusion,
  drawingOn,
  InclusionFields,
  InclusionOutlines,
  type Editing,
} from "./inclusions.js";
import { measurementOf } from "./measure.js";

/** For a setup that was written for measured curves, and so has no times. */
const SAMPLING = { stepNs: 0.05, count: 80 };

function withTimes(setup: Setup<string>): Setup<string> {
  const step = significant(SAMPLING.stepNs / timeUnitNs(setup), 6);
  return { ...setup, time: { step, count: SAMPLING.count, ...setup.time } };
}

/** The setup as the user has it now, and the job that simulates it. */
function usePhantom(project: Project) {
  const { source, drawn, settings } = project.phantom;
  const original = useTask(
    "viewSetup",
    source !== undefined && !drawn ? simulationWork(source, {}, project.files) : undefined,
  );
  const loaded = original.status === "done" ? original.result : undefined;
  return useMemo(() => {
    const builtIn = source === undefined ? (threeInclusionPhantom() as Setup<never>) : undefined;
    const setup = drawn ?? (loaded && withTimes(loaded.written)) ?? builtIn;
    const file = setup && phantomFile(project, setup);
    return {
      original,
      setup,
      work: file && simulationWork(file.path, settings, merged(project.files, [file])),
    };
  }, [project.phantom, project.files, original.status]);
}

/** The drawn setup is a file only to the worker. */
function withoutSubject(fault: Fault | undefined, path?: string): Fault | undefined {
  if (!fault?.finding) return fault;
  const subjects = fault.finding.subjects?.filter((subject) => subject !== path);
  return { ...fault, finding: { ...fault.finding, subjects } };
}

export function PhantomScreen() {
  const studio = useStudio();
  const { project, change } = studio;
  const { source } = project.phantom;
  const { original, setup, work } = usePhantom(project);
  const laid = useTask("viewSetup", work);
  const simulation = useTask("viewPhantom", work);
  const failing = [original, laid].find(({ fault }) => fault) ?? simulation;
  const activity = { ...failing, fault: withoutSubject(failing.fault, work?.job.inputs[0]) };
  const form = useNewForm("phantom", SIMULATE_OPTIONS, { source }, activity.fault);
  const measure = (phantom: Setup<string>) => {
    const isAssumed = !["noise", "photons"].some((flag) => flag in form.settings);
    const notes = isAssumed ? [appNote("photons-assumed")] : [];
    studio.bringIn("measurePhantom", measurementOf(project, phantom), notes);
  };
  const [focus, setFocus] = useState<number[]>();
  useEffect(() => setFocus(undefined), [source]);

  // What was laid out for another setup file has other fibres and another grid.
  const frameOf = (each?: Setup<string>) =>
    JSON.stringify([each?.units, each?.domain.size, each?.optodes, each?.sources, each?.detectors]);
  const medium =
    setup && frameOf(laid.result?.written) === frameOf(setup) ? laid.result : undefined;
  const { layer, control } = useLayer(medium);
  const onChange = (inclusions: Inclusion[]) =>
    change("phantom", () => ({
      drawn: setup && { ...setup, medium: { ...setup.medium, inclusions } },
    }));
  const editing: Editing | undefined = setup &&
    medium && { setup, geometry: medium.geometry, background: medium.background, onChange };
  const isReady = simulation.status === "done" || simulation.status === "running";
  const view = simulation.result;
  return (
    <FormContext.Provider value={form}>
      <Sidebar>
        <section>
          <FileField
            slot="source"
            label="Setup to draw on"
            help="Its domain, fibres and inclusions. The file itself is never changed."
            none="A square with 16 fibres"
            path={source}
            onChange={(path) => change("phantom", () => ({ source: path }))}
          />
        </section>
        <Group title="Inclusions" isOpen>
          {editing && <InclusionFields editing={editing} />}
          <button disabled={!editing} onClick={() => editing && addInclusion(editing)}>
            Add an inclusion
          </button>
        </Group>
        <OptionGroups except={[]} />
      </Sidebar>
      <section class="stage">
        <div class="toolbar">
          {control}
          <span class="subject">Drag to draw an inclusion, or to move one</span>
          <div class="actions">
            <button
              disabled={!isReady || studio.loading !== undefined}
              title="Simulate a measurement and its reference, and open them under Tomography"
              onClick={() => setup && measure(setup)}
            >
              Measure it
            </button>
            <ExportButton work={work} isReady={isReady} />
          </div>
        </div>
        <div class="scene">
          <div class="maps" data-tool="inclusion" {...freshness(laid)}>
            {medium && editing && (
              <VolumeView
                {...{ medium, layer, focus }}
                onFocus={setFocus}
                dragOn={(slice) => drawingOn(slice, editing)}
                overlay={(slice, projection) => (
                  <InclusionOutlines {...{ slice, projection, editing }} />
                )}
              />
            )}
          </div>
          {simulation.isSlow && <Busy {...simulation} doing="Simulating" />}
          <Stopped activity={activity} />
        </div>
        {view && (
          <div {...freshness(simulation)}>
            <RemarkList findings={view.findings} />
          </div>
        )}
      </section>
      <aside class="results" aria-label="Results" {...freshness(simulation)}>
        {view && (
          <PhantomCurves
            view={view}
            areCounts={"photons" in (simulation.answered?.job.settings ?? {})}
          />
        )}
      </aside>
    </FormContext.Provider>
  );
}
