// Where the fibres are, by a setup or by their distances.
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import type { CurveFile } from "../../io/curves/types.js";
import {
  type ReportedGeometry,
  pointDistance,
  fibresOf,
  separationOf,
  unitsOf,
} from "../../reports/dot/geometry.js";
import type { Pair } from "../../tomography/curves/types.js";
import type { FlatGeometry } from "../../tomography/fit/options.js";
import type { Setup } from "../../tomography/setup/types.js";
import type { OptionValues } from "../options.js";
import type { DotFindings } from "./messages.js";
import type { FIT_OPTIONS } from "./options.js";

type FitValues = OptionValues<typeof FIT_OPTIONS>;

export function layoutOfSetup(setup: Setup, written: Setup<string>): ReportedGeometry {
  const fibres = fibresOf(setup);
  return {
    units: unitsOf(setup),
    fibres,
    distanceOf: (pair) => separationOf(fibres, pair),
    settings: { setup: written },
  };
}

const FLAT_OPTIONS = ["distancesMm", "index", "thicknessMm", "transmission"] as const;

/** Whether the options describe the medium, so that there is no setup. */
export const isFlat = (values: FitValues) =>
  FLAT_OPTIONS.some((name) => values[name] !== undefined);

/** Checks what needs no file, for a fit with no setup. */
export function checkFlatValues(inputs: readonly string[], values: FitValues): number {
  const fault = (message: ReturnType<typeof words>) => new LumitauError("invalid-option", message);
  const setup = inputs.find((path) => /\.(ya?ml|json)$/i.test(path));
  const given = option(FLAT_OPTIONS.find((name) => values[name] !== undefined) ?? "index");
  if (setup !== undefined)
    throw fault(
      words`${given} takes the place of a setup, but ${setup} is one. Give one or the other.`,
    );
  if (values.index === undefined) {
    throw fault(
      words`With no setup, a fit needs the refractive index. Give ${option("index")}; tissue has about 1.4.`,
    );
  }
  const ofGrid = (["mask", "solver", "substeps"] as const).find(
    (name) => values[name] !== undefined && values[name] !== "exact",
  );
  if (ofGrid)
    throw fault(words`${option(ofGrid)} needs a setup, and ${given} takes the place of one.`);
  return values.index;
}

/** The distances that were typed, or else those of the file's own fibres. */
export function flatGeometryOf(
  curves: Pick<CurveFile, "pairs" | "fibres">,
  { distancesMm, index, thicknessMm, transmission }: Omit<FitValues, "index"> & { index: number },
  findings: DotFindings,
): FlatGeometry {
  const rest = { index, thicknessMm, transmission };
  if (distancesMm) return { distancesMm, ...rest };
  if (!curves.fibres) throw findings.error("invalid-option", "distances-missing");
  const { sourcesMm, detectorsMm } = curves.fibres;
  const acrossMm = transmission && sourcesMm[0].length === 3 ? (thicknessMm ?? 0) : 0;
  findings.note("fibres-from-file", {});
  const alongMm = (pair: Pair) =>
    Math.sqrt(
      Math.max(
        pointDistance(sourcesMm[pair.source - 1], detectorsMm[pair.detector - 1]) ** 2 -
          acrossMm ** 2,
        0,
      ),
    );
  return { distancesMm: curves.pairs.map(alongMm), ...rest };
}

export function layoutOfSurface(
  flat: FlatGeometry,
  curves: Pick<CurveFile, "pairs" | "fibres">,
): ReportedGeometry {
  const { distancesMm, thicknessMm = 0, transmission } = flat;
  const key = ({ source, detector }: Pair) => `${source},${detector}`;
  const byPair = new Map(
    curves.pairs.map((pair, column) => [key(pair), distancesMm[column] ?? distancesMm[0]]),
  );
  const {
    sourcesMm = [[0, 0, 0]],
    detectorsMm = distancesMm.map((mm) => [mm, 0, transmission ? thicknessMm : 0]),
  } = curves.fibres ?? {};
  return {
    units: { length: "mm", time: "ns" },
    fibres: { sources: sourcesMm, detectors: detectorsMm },
    distanceOf: (pair) => byPair.get(key(pair)) ?? NaN,
    settings: flat,
  };
}
