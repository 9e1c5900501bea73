import { LumitauError } from "../../core/errors.js";
import { TIME, timesPowerOfTen, unitExponent } from "../../core/units.js";
import { measureCells } from "../../wasm/diffusion/domain.js";
import { dotProduct } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import { opticsOf } from "./body.js";
import { extentOf, makeGrid } from "./grid.js";
import { layMask } from "./mask.js";
import { Surface } from "./surface.js";
import { TomographyFindings } from "../findings.js";
import type { Grid, Problem } from "./problem.js";
import { checkConsistency } from "../setup/consistency.js";
import { placeFibres } from "./fibres.js";
import { requireRoom } from "./limits.js";
import { layMedium } from "./medium.js";
import { warnOfOddCoefficients } from "./plausibility.js";
import { checkSetup } from "../setup/schema.js";
import type { Setup } from "../setup/types.js";
import { lengthUnitMm as unitInMm } from "../setup/units.js";

function timesInNs({ units, time = {} }: Setup): Problem["time"] {
  const exponent = (unitExponent(units.time, TIME) ?? NaN) + 9;
  const [stepNs, gateNs] = [time.step, time.gate].map(
    (value) => value && timesPowerOfTen(value, exponent),
  );
  return { stepNs, count: time.count, gateNs };
}

/**
 * Validates a setup and lays it on its grid, or on one of another `spacingMm`. It leaves nothing
 * in the workspace.
 */
export function prepareProblem(
  workspace: Workspace,
  given: unknown,
  findings: TomographyFindings,
  spacingMm?: number,
): Problem {
  const setup = checkSetup(given);
  checkConsistency(setup);
  const lengthUnitMm = unitInMm(setup);
  const declared = makeGrid(setup.domain, lengthUnitMm);
  const grid =
    spacingMm === undefined
      ? declared
      : makeGrid({ ...setup.domain, spacing: spacingMm / lengthUnitMm }, lengthUnitMm);
  const problem = layProblem(workspace, { setup, lengthUnitMm, grid, declared }, findings);
  warnOfOddCoefficients(problem, findings);
  return problem;
}

/** The same problem on another grid. What there is to say of its setup has been said. */
export function onGrid(workspace: Workspace, problem: Problem, grid: Grid): Problem {
  const { setup, lengthUnitMm, declared, background } = problem;
  const frame = { setup, lengthUnitMm, grid, declared };
  return { ...layProblem(workspace, frame, new TomographyFindings()), background };
}

function layProblem(
  workspace: Workspace,
  frame: Pick<Problem, "setup" | "lengthUnitMm" | "grid" | "declared">,
  findings: TomographyFindings,
): Problem {
  const { setup, lengthUnitMm, grid, declared } = frame;
  requireRoom(frame);
  const site = { workspace, grid, declared, lengthUnitMm, findings };
  const { mask } = setup.domain;
  return workspace.scope((): Problem => {
    const { levels, blur } = mask ? layMask(site, mask) : {};
    const { volume, apertures, surface, depth } = measureCells(workspace, extentOf(grid), levels);
    if (dotProduct(workspace, volume, volume) < 1) {
      throw new LumitauError(
        "invalid-input",
        "The setup's domain.mask leaves no medium inside the domain. A map must be above 0 in the medium, and a shape must overlap the box.",
      );
    }
    const { medium, background } = layMedium(site, setup, volume);
    const outline = new Surface(extentOf(grid), levels && workspace.view(levels), blur);
    return {
      ...frame,
      ...placeFibres({ ...frame, background }, outline, findings),
      cells: {
        volume: workspace.copyOut(volume),
        apertures: workspace.copyOut(apertures),
        surface: workspace.copyOut(surface),
        depth: workspace.copyOut(depth),
      },
      isBox: !mask,
      medium,
      background,
      ...opticsOf(setup.medium.n),
      ...(setup.medium.A && { boundaryA: setup.medium.A }),
      time: timesInNs(setup),
    };
  });
}
