import { expect, test } from "vitest";
import { TomographyFindings } from "../../../src/tomography/findings.js";
import { findBaseline } from "../../../src/tomography/image/baseline.js";
import { prepareImaging } from "../../../src/tomography/image/imaging.js";
import type { ReconstructOptions } from "../../../src/tomography/image/options.js";
import { Regions } from "../../../src/tomography/domain/regions.js";
import { prepareProblem } from "../../../src/tomography/domain/prepare.js";
import type { Setup } from "../../../src/tomography/setup/types.js";
import { withCompute } from "../../../src/workers/compute.js";
import { randomValues } from "../../reference/kernel-case.js";
import { simulate } from "../../support/forward.js";
import {
  gaussianResponse,
  labelsOf,
  SQUARE,
  TWO_DISCS,
  withMedium,
} from "../../support/inverse.js";

const CYLINDER: Setup = {
  ...SQUARE,
  domain: {
    origin: [-12, -12, 0],
    size: [24, 24, 14],
    spacing: 2,
    mask: { shape: "cylinder", center: [0, 0, 7], radius: 11.5 },
  },
  optodes: [
    [11.5, 0, 7],
    [0, 11.5, 5],
    [-6.9, -9.2, 8],
    [-3, 2, 14],
  ],
  time: { step: 0.04, count: 30 },
};

test.each<[string, Setup, ReconstructOptions, boolean]>([
  ["in 2D, with no reference", SQUARE, {}, false],
  [
    "with a reference, a response and regions",
    SQUARE,
    { irf: gaussianResponse(0.2, 0.04), regions: labelsOf(SQUARE, TWO_DISCS) },
    true,
  ],
  [
    "with the implicit solver and a smooth prior",
    SQUARE,
    { solver: "implicit", sharpness: 2 },
    true,
  ],
  ["in a 3D cylinder", CYLINDER, {}, true],
])(
  "the whole objective's gradient matches finite differences %s",
  async (_, setup, given, hasReference) => {
    const { irf, solver } = given;
    const curves = await simulate(withMedium(setup, { mua: 0.011 }), { irf, solver, photons: 1e5 });
    const reference = hasReference
      ? await simulate(setup, { irf, solver, photons: 1e5, seed: 2 })
      : undefined;
    await withCompute({ workers: 1 }, async (compute) => {
      const { workspace } = compute;
      const findings = new TomographyFindings();
      const problem = prepareProblem(workspace, setup, findings);
      const options = { ...given, reference };
      const { experiment, baseline } = await findBaseline(
        compute,
        problem,
        curves,
        options,
        findings,
      );
      const regions = new Regions(workspace, experiment.problem, findings, given.regions);
      const { objective, data } = await prepareImaging(experiment, baseline, regions);
      if (hasReference) {
        const shares = randomValues(data.rows.length, 3, 0.2, 1);
        data.trust = { jitterNs: 0.002, shares, limits: shares.map(() => 50) };
      }
      const length = 2 * experiment.problem.grid.nodeCount;
      const start = randomValues(length, 1, -0.15, 0.15);
      const [point, gradient] = [workspace.copyIn(start), workspace.allocate(Float64Array, length)];
      await (await objective.evaluate(point)).gradient(gradient);
      const slopes = workspace.copyOut(gradient);

      for (const lane of [0, 1]) {
        // Rough, for the prior, and with a mean, for the data.
        const direction = randomValues(length, 2, -0.5, 1).map((value, i) =>
          i % 2 === lane ? value : 0,
        );
        const valueAt = async (step: number) => {
          workspace.write(
            point,
            start.map((value, i) => value + step * direction[i]),
          );
          return (await objective.evaluate(point)).value;
        };
        const measured = ((await valueAt(1e-5)) - (await valueAt(-1e-5))) / 2e-5;
        const predicted = slopes.reduce((sum, slope, i) => sum + slope * direction[i], 0);
        expect(Math.abs(measured / predicted - 1)).toBeLessThan(1e-5);
      }
    });
  },
);
