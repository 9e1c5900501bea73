import { relativeToFile } from "../../core/paths.js";
import { formatNumber } from "../../figures/format.js";
import { readSetup } from "../../io/setup.js";
import type { Source } from "../../io/source.js";
import { prepareProblem } from "../../tomography/domain/prepare.js";
import { TomographyFindings } from "../../tomography/findings.js";
import { withWorkspace } from "../../wasm/workspace.js";
import type { Open } from "../open.js";
import { counted, type Description } from "./description.js";

/** Also lays the setup on its grid, so that it meets every check that a run would make. */
export async function describeSetup(source: Source, open: Open): Promise<Description> {
  const { setup, findings: ofReading } = await readSetup(source, (path) =>
    open(relativeToFile(source.name, path)),
  );
  const findings = new TomographyFindings();
  const { grid, sources, detectors } = await withWorkspace((workspace) =>
    prepareProblem(workspace, setup, findings),
  );
  const { units, domain, medium, time } = setup;
  const shape = grid.shape.slice(0, grid.dimensions);
  const coefficient = (value: unknown) =>
    typeof value === "number" ? `${formatNumber(value)} /${units.length}` : "from a map";
  const fibres = setup.optodes
    ? `${counted(sources.length, "fibre")}, each emitting and detecting`
    : `${counted(sources.length, "source")} and ${counted(detectors.length, "detector")}`;
  const inclusions = medium.inclusions?.length ?? 0;
  return {
    lines: [
      `a tomography setup in ${grid.dimensions}D`,
      `${domain.size.join(" × ")} ${units.length}${domain.mask ? " with a mask" : ""}, on ${shape.join("×")} nodes ${domain.spacing} ${units.length} apart`,
      `μa ${coefficient(medium.mua)}, μs′ ${coefficient(medium.musp)}, n ${medium.n}, ${counted(inclusions, "inclusion")}`,
      fibres,
      ...(time?.step && time.count
        ? [`${counted(time.count, "time")} in steps of ${time.step} ${units.time}`]
        : []),
    ],
    summary: {
      kind: "setup",
      units,
      size: domain.size,
      spacing: domain.spacing,
      shape,
      sources: sources.length,
      detectors: detectors.length,
      inclusions,
      time,
    },
    findings: [...ofReading, ...findings.list],
  };
}
