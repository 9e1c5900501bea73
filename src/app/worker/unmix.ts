import { UNMIX_OPTIONS } from "../../commands/dot/unmix-options.js";
import type { UnmixedPart } from "../../commands/dot/unmix-regions.js";
import { unmixOutputs, unmixResults } from "../../commands/dot/unmix.js";
import { jobFiles } from "../../commands/job.js";
import type { Figure } from "../../figures/figure.js";
import type { MapGeometry } from "../../reports/dot/geometry.js";
import type { ShownMap } from "../../reports/dot/slice-figures.js";
import { spectrumFigure, type SpectrumPoint } from "../../reports/dot/unmix-figures.js";
import type { Concentration } from "../../tomography/absorbers/quantities.js";
import type { TaskContext } from "../tasks/protocol.js";
import type { Work } from "../project/files.js";
import { jobContextOf } from "./job-context.js";
import { collect, type Outputs } from "./outputs.js";

export interface Unmixing {
  quantities: Concentration[];
  /** The bulk, and then each layer or region. */
  parts: UnmixedPart[];
  wavelengths: SpectrumPoint[];
  spectrum: Figure;
  /** Of images. */
  geometry?: MapGeometry;
  maps: ShownMap[];
  outputs: Outputs;
}

/** Runs `dot unmix`. */
export async function unmixAbsorbers(work: Work, { run }: TaskContext): Promise<Unmixing> {
  const found = await unmixResults(jobContextOf(UNMIX_OPTIONS, work, run));
  const { unmixed, geometry, shown, layers, regions, wavelengths } = found;
  return {
    quantities: unmixed.quantities,
    parts: [{ name: "bulk", estimate: unmixed.bulk }, ...layers, ...regions],
    wavelengths,
    spectrum: spectrumFigure(wavelengths, unmixed),
    geometry,
    maps: shown,
    outputs: await collect(jobFiles(work.job, unmixOutputs(found), run)),
  };
}
