// What a fit needs of a setup, or of distances along a flat surface.
import type { Compute } from "../../workers/compute.js";
import { ANY_FIBRES, type FibreLists } from "../curves/check.js";
import type { Curves, Pair } from "../curves/types.js";
import { bodyOf, hasBareFace, opticsOf, pathsOf, type Body, type Path } from "../domain/body.js";
import type { Problem } from "../domain/problem.js";
import type { TomographyFindings } from "../findings.js";
import { BoxModel } from "../models/box.js";
import type { GridPlan } from "../models/grid.js";
import type { Model } from "../models/model.js";
import { uniformModel } from "../models/uniform.js";
import type { Walls } from "../setup/types.js";
import { lengthUnitOf, type LengthUnit } from "../setup/wording.js";
import { check, isPositive } from "./check-options.js";
import type { FlatGeometry } from "./options.js";

/** A model of the medium as uniform, with the walls that it takes. */
export interface UniformModel {
  model: Model;
  walls?: Walls;
}

export interface MediumGeometry {
  /** Absent for a flat surface. */
  problem?: Problem;
  unit: LengthUnit;
  fibres: FibreLists;
  speedMmPerNs: number;
  /** If every fibre is on the top of a half space or a slab, that body, in which there can be layers. */
  surface?: Body;
  paths: (pairs: readonly Pair[]) => Path[];
  /** Each model that what the user said leaves possible. */
  variants(plan: Omit<GridPlan, "rough">): UniformModel[];
}

const MAX_LENGTH_MM = 1000;

export function withWalls(problem: Problem, walls: Walls): Problem {
  const { setup } = problem;
  return { ...problem, setup: { ...setup, domain: { ...setup.domain, walls } } };
}

export function geometryOfSetup(compute: Compute, problem: Problem): MediumGeometry {
  const given = problem.setup.domain.walls;
  const walls: Walls[] = given ? [given] : hasBareFace(problem) ? ["closed", "open"] : ["closed"];
  const { lowMm, highMm, ...body } = bodyOf(problem, "open");
  const isFlat =
    problem.isBox &&
    given !== "closed" &&
    [lowMm[0], lowMm[1], ...highMm].every((mm) => !Number.isFinite(mm)) &&
    Number.isFinite(lowMm[2]) &&
    body.dimensions === 3;
  return {
    problem,
    unit: lengthUnitOf(problem),
    fibres: problem,
    speedMmPerNs: problem.speedMmPerNs,
    surface: isFlat ? { ...body, lowMm, highMm } : undefined,
    paths: (pairs) => pathsOf(problem, pairs),
    // Who asks for the paper's steps may have measured curves, or ones that those steps made.
    variants: ({ steps, ...plan }) =>
      (steps ? [plan, { ...plan, steps }] : [plan]).flatMap((each) =>
        walls.map((it) => ({
          walls: it,
          model: uniformModel(compute, withWalls(problem, it), each),
        })),
      ),
  };
}

function checkFlatGeometry(flat: FlatGeometry, findings: TomographyFindings): void {
  // Untyped callers may leave these out.
  const [distancesMm, index] = [flat.distancesMm ?? null, flat.index ?? null];
  const { thicknessMm, transmission } = flat;
  const isLength = (mm: number) => isPositive(mm) && mm <= MAX_LENGTH_MM;
  const isDistance = (mm: number) => isLength(mm) || (mm === 0 && transmission === true);
  const areDistances = (all: readonly number[] | null) =>
    all !== null && all.length > 0 && Array.from(all).every(isDistance);
  check("distancesMm", distancesMm, areDistances, `lengths above 0, up to ${MAX_LENGTH_MM} mm`);
  check(
    "index",
    index,
    (n) => n !== null && n >= 1 && n <= 4,
    "a refractive index from 1 to 4, such as 1.4",
  );
  check("thicknessMm", thicknessMm, isLength, `a length above 0, up to ${MAX_LENGTH_MM} mm`);
  if (transmission && thicknessMm === undefined) {
    throw findings.error("invalid-option", "transmission-needs-thickness");
  }
}

export function geometryOfSurface(
  { workspace }: Compute,
  flat: FlatGeometry,
  curves: Pick<Curves, "pairs">,
  findings: TomographyFindings,
): MediumGeometry {
  checkFlatGeometry(flat, findings);
  const { distancesMm, index, thicknessMm = Infinity, transmission } = flat;
  const body: Body = {
    dimensions: 3,
    lowMm: [-Infinity, -Infinity, 0],
    highMm: [Infinity, Infinity, thicknessMm],
    ...opticsOf(index),
  };
  const paths = (pairs: readonly Pair[]) => {
    const { length } = curves.pairs;
    if (distancesMm.length > 1 && distancesMm.length !== length) {
      throw findings.error("invalid-input", "distances-unmatched", {
        distances: distancesMm.length,
        curves: length,
      });
    }
    return pairs.map(({ source, detector }): Path => {
      const column = curves.pairs.findIndex(
        (it) => it.source === source && it.detector === detector,
      );
      return {
        source: { positionMm: [0, 0, 0], inward: [0, 0, 1] },
        detector: {
          positionMm: [distancesMm[column] ?? distancesMm[0], 0, transmission ? thicknessMm : 0],
          inward: [0, 0, transmission ? -1 : 1],
        },
      };
    });
  };
  return {
    unit: { lengthUnit: "mm", lengthUnitMm: 1 },
    fibres: ANY_FIBRES,
    speedMmPerNs: body.speedMmPerNs,
    surface: transmission ? undefined : body,
    paths,
    variants: ({ pairs, basis }) => [{ model: new BoxModel(workspace, body, paths(pairs), basis) }],
  };
}
