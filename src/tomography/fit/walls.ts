// A setup that does not say whether its box is the whole medium.
import { greatest } from "d3-array";
import type { TomographyFindings } from "../findings.js";
import type { Walls } from "../setup/types.js";
import type { MediumFit } from "./fit-medium.js";
import type { UniformModel } from "./geometry.js";

/** The walls matter if they change a coefficient by more than this share, and by half its error bar. */
const NEGLIGIBLE_SHARE = 0.005;
/** The curves choose if one kind is this much more probable, which is strong evidence once misfit is allowed for. */
const CLEAR_ODDS = 20;

/** The walls of the best fit. Where they matter, that is said if the curves are clear, and asked if not. */
export function chooseWalls(
  variants: readonly UniformModel[],
  fit: MediumFit,
  findings: TomographyFindings,
): Walls | undefined {
  const [closed, open] = (["closed", "open"] as const).map((walls) =>
    greatest(
      fit.byModel.filter((_, index) => variants[index].walls === walls),
      ({ logEvidence }) => logEvidence,
    ),
  );
  if (!closed || !open) return variants[0].walls;
  const [a, b, error] = [closed.state, open.state, open.errors].map(({ parts }) => parts[0]);
  const logOdds = open.logEvidence - closed.logEvidence;
  const [muaChange, muspChange] = [b.mua / a.mua - 1, b.musp / a.musp - 1];
  const matters = (["mua", "musp"] as const).some(
    (key) => Math.abs(a[key] - b[key]) > Math.max(NEGLIGIBLE_SHARE * b[key], error[key] / 2),
  );
  if (Math.abs(logOdds) > Math.log(CLEAR_ODDS)) {
    const walls = logOdds > 0 ? "open" : "closed";
    findings.note("walls-chosen", { walls });
    return walls;
  }
  if (matters) throw findings.error("invalid-input", "walls-unknown", { muaChange, muspChange });
  return "closed";
}
