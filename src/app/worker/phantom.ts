import type { Finding } from "../../core/finding.js";
import { readResponse } from "../../io/curves/read.js";
import type { MapGeometry } from "../../jobs/dot/geometry.js";
import { loadSetup } from "../../jobs/dot/inputs.js";
import { SIMULATE_OPTIONS } from "../../jobs/dot/options.js";
import { parseSettings } from "../../jobs/options.js";
import type { Curves } from "../../tomography/curves/types.js";
import type { Coefficients } from "../../tomography/domain/problem.js";
import type { Setup } from "../../tomography/setup/types.js";
import { simulateCurves, type SimulatedCurves } from "../../tomography/simulate.js";
import type { Context } from "../lanes/protocol.js";
import { madeFile, type ProjectFile, type Work } from "../project/files.js";
import { mediumOf, type MediumView } from "./medium.js";
import { Memo } from "./memo.js";
import { exportJob, openerOf } from "./outputs.js";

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

export async function viewPhantom({ job, files }: Work, { run }: Context): Promise<PhantomView> {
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

/** Runs `dot simulate` for each, and gives the curve files. */
export async function measurePhantom(
  works: readonly Work[],
  context: Context,
): Promise<ProjectFile[]> {
  const made = [];
  for (const work of works) {
    const [{ path, blob }] = (await exportJob(work, context)).files;
    made.push(madeFile(path, await blob.text()));
  }
  return made;
}
