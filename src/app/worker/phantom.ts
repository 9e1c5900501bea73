import type { Finding } from "../../core/finding.js";
import { readResponse } from "../../io/curves/read.js";
import type { MapGeometry } from "../../reports/dot/geometry.js";
import { loadSetup } from "../../commands/dot/inputs.js";
import { SIMULATE_OPTIONS } from "../../commands/dot/options.js";
import { parseSettings, type TypedSettings } from "../../commands/options.js";
import type { Curves } from "../../tomography/curves/types.js";
import type { Coefficients } from "../../tomography/domain/problem.js";
import type { Setup } from "../../tomography/setup/types.js";
import { simulateCurves, type SimulatedCurves } from "../../tomography/simulate.js";
import type { TaskContext } from "../tasks/protocol.js";
import { madeFile, type ProjectFile, type Work } from "../project/files.js";
import type { Preset } from "../project/opening.js";
import { mediumOf, type MediumView } from "./medium.js";
import { Memo } from "./memo.js";
import { exportJob, openerOf } from "./outputs.js";
import { sortFiles } from "./sort.js";

interface SetupView extends MediumView {
  written: Setup<string>;
  /** Without the inclusions. */
  background: Coefficients;
}

export interface PhantomView {
  findings: Finding[];
  geometry: MapGeometry;
  curves: Curves;
  /** The same medium without its inclusions or noise. */
  plain: Curves;
}

const plainCurves = new Memo<SimulatedCurves>();

export async function viewSetup({ job, files }: Work): Promise<SetupView> {
  const [path] = job.inputs;
  const { setup, written } = await loadSetup(path, openerOf(files), job.settings.mask);
  return { ...(await mediumOf(path, setup)), written };
}

export async function viewPhantom(
  { job, files }: Work,
  { run }: TaskContext,
): Promise<PhantomView> {
  const open = openerOf(files);
  const {
    mask,
    irf: path,
    wavelengthNm,
    ...values
  } = parseSettings(SIMULATE_OPTIONS, job.settings);
  const { setup, written, findings } = await loadSetup(job.inputs[0], open, mask);
  const { geometry } = await mediumOf(job.inputs[0], setup);
  const irf =
    path === undefined ? undefined : await readResponse(await open(path), { wavelengthNm });
  const curves = await simulateCurves(setup, { ...values, irf, ...run });
  const emptied = <Map>(full: Setup<Map>) => ({
    ...full,
    medium: { ...full.medium, inclusions: [] },
  });
  const others = files.filter((file) => file.path !== job.inputs[0]);
  const { solver, substeps } = values;
  const plain = await plainCurves.get([emptied(written), job.settings, others], () =>
    simulateCurves(emptied(setup), { solver, substeps, irf, ...run }),
  );
  return { geometry, curves, plain, findings: [...findings.list, ...curves.findings] };
}

export interface MeasureRequest {
  /** The plain medium, which a reconstruction starts from. */
  setup: ProjectFile;
  curves: Work;
  reference: Work;
  /** The reconstruction's. */
  settings: TypedSettings;
}

/** Runs `dot simulate` twice, and gives the two as a measurement with its reference. */
export async function measurePhantom(
  request: MeasureRequest,
  context: TaskContext,
): Promise<Preset> {
  const simulate = async (work: Work) => {
    const [{ path, blob }] = (await exportJob(work, context)).files;
    return madeFile(path, await blob.text());
  };
  const [curves, reference] = [await simulate(request.curves), await simulate(request.reference)];
  const tomography = {
    setup: request.setup.path,
    paths: [curves.path],
    shown: curves.path,
    settings: { ...request.settings, reference: reference.path },
    isExample: true,
  };
  const sorted = await sortFiles([request.setup, curves, reference], context.run);
  return { ...sorted, choices: { tomography }, unused: [] };
}
