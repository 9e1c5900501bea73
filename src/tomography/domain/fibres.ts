import { LumitauError } from "../../core/errors.js";
import { toMillimetres, toSpacings, toVector } from "./grid.js";
import type { Surface } from "./surface.js";
import { distance } from "./vectors.js";
import type { TomographyFindings } from "../findings.js";
import type { Fibre, Problem } from "./problem.js";
import type { Point } from "../setup/types.js";
import { lengthUnitOf, wordLength } from "../setup/wording.js";

type Stage = Pick<Problem, "setup" | "lengthUnitMm" | "grid" | "background">;

/** A fibre is moved onto the surface from this far, or from this share of the domain's size if that is less. */
const FARTHEST_MOVE_MM = 3;
const FARTHEST_MOVE_SHARE = 0.05;
/** A smaller move is only the rounding of typed coordinates. */
const NOTED_MOVE_MM = 0.05;

/** Puts the setup's fibres on the domain's surface. */
export function placeFibres(
  stage: Stage,
  surface: Surface,
  findings: TomographyFindings,
): Pick<Problem, "sources" | "detectors"> {
  const { optodes, sources, detectors } = stage.setup;
  const place = (points: readonly Point[], role: string) =>
    placeList(stage, surface, findings, { points, role });
  if (optodes && !sources && !detectors) {
    const fibres = place(optodes, "Optode");
    return { sources: fibres, detectors: fibres };
  }
  if (!optodes && sources && detectors) {
    return { sources: place(sources, "Source"), detectors: place(detectors, "Detector") };
  }
  const given = Object.entries({ optodes, sources, detectors }).flatMap(([key, list]) =>
    list ? [key] : [],
  );
  throw new LumitauError(
    "invalid-input",
    `The setup gives ${given.join(" and ") || "no fibres"}. Give either optodes, or both sources and detectors.`,
  );
}

function placeList(
  stage: Stage,
  surface: Surface,
  findings: TomographyFindings,
  { points, role }: { points: readonly Point[]; role: string },
): Fibre[] {
  const { grid, background, lengthUnitMm } = stage;
  const { spacingMm, sizeMm } = grid;
  const reachMm = Math.max(
    spacingMm,
    Math.min(FARTHEST_MOVE_MM, FARTHEST_MOVE_SHARE * Math.max(...sizeMm)),
  );
  const roundingMm = Math.min(1 / background.musp, reachMm);
  const moves: { number: number; mm: number }[] = [];
  const fibres = points.map((point, i) => {
    const givenMm = toVector(point, lengthUnitMm);
    const contact = surface.nearest(
      toSpacings(grid, givenMm),
      reachMm / spacingMm,
      roundingMm / spacingMm,
    );
    if (!contact) {
      throw new LumitauError(
        "invalid-input",
        `${role} ${i + 1} at [${point.join(", ")}] is more than ${wordLength(lengthUnitOf(stage), reachMm)} from the domain's surface. Put it on the surface, and check domain.origin and the units.`,
      );
    }
    const positionMm = toMillimetres(grid, contact.position);
    const mm = distance(positionMm, givenMm);
    if (mm > NOTED_MOVE_MM) moves.push({ number: i + 1, mm });
    return { positionMm, inward: contact.inward };
  });
  if (moves.length > 0) {
    const [farthest] = moves.toSorted((a, b) => b.mm - a.mm);
    findings.note("fibres-moved", {
      role,
      fibre: farthest.number,
      movedMm: farthest.mm,
      count: moves.length,
      ...lengthUnitOf(stage),
    });
  }
  return fibres;
}
