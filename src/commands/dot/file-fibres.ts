// A SNIRF file knows where its fibres are. They serve a setup that has none, and check one that has.
import { greatest } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { CurveFile, FibreLayout } from "../../io/curves/types.js";
import type { Point, Setup } from "../../tomography/setup/types.js";
import { lengthUnitMm } from "../../tomography/setup/units.js";
import { pointDistance, fibresOf, type Fibres } from "../../reports/dot/geometry.js";
import type { DotFindings } from "./messages.js";

/** μs′ goes with the square of the distance, so this much changes it by 4%. */
const DISTANCE_TOLERANCE = 0.02;
const FLAT_MM = 1e-3;

export function fibreLayoutOf(setup: Setup): FibreLayout {
  const inMm = (point: Point) => point.map((value) => value * lengthUnitMm(setup));
  const { sources, detectors } = fibresOf(setup);
  return { sourcesMm: sources.map(inMm), detectorsMm: detectors.map(inMm) };
}

function adopt(
  setup: Setup,
  { sourcesMm, detectorsMm }: FibreLayout,
  findings: DotFindings,
): Fibres {
  const { size, origin } = setup.domain;
  const all = [...sourcesMm, ...detectorsMm];
  const [axes, z] = [all[0].length, origin?.[2] ?? 0];
  if (axes > size.length && all.some((point) => Math.abs(point[2] - all[0][2]) > FLAT_MM)) {
    const fault =
      "The setup is 2D and has no fibres, and those of the curves' file are not in one plane.";
    throw new LumitauError("invalid-input", `${fault} Give the setup sources and detectors.`);
  }
  findings.note("fibres-from-file", axes < size.length ? { faceZ: z } : {});
  const convert = (point: Point) =>
    [...point.map((mm) => mm / lengthUnitMm(setup)), z].slice(0, size.length);
  return { sources: sourcesMm.map(convert), detectors: detectorsMm.map(convert) };
}

/** Only distances are compared, since the file may have other axes than the setup. */
function compareDistances(
  setup: Setup,
  curves: Pick<CurveFile, "pairs" | "fibres">,
  inFile: FibreLayout,
  findings: DotFindings,
): void {
  const layouts = [fibreLayoutOf(setup), inFile];
  const spans = curves.pairs.flatMap((pair) => {
    const [ours, theirs] = layouts.map(({ sourcesMm, detectorsMm }) => {
      const [from, to] = [sourcesMm.at(pair.source - 1), detectorsMm.at(pair.detector - 1)];
      return from && to ? pointDistance(from, to) : NaN;
    });
    const differs = Math.abs(ours - theirs) > DISTANCE_TOLERANCE * theirs + FLAT_MM;
    return differs ? [{ pair, ours, theirs }] : [];
  });
  const worst = greatest(spans, ({ ours, theirs }) => Math.abs(ours - theirs));
  if (!worst) return;
  findings.warn("fibres-contradicted", {
    pair: worst.pair,
    setupMm: worst.ours,
    fileMm: worst.theirs,
  });
}

/** The setup, with the fibres of the curves' file if it gives none itself. */
export function withFibres(
  setup: Setup,
  curves: Pick<CurveFile, "pairs" | "fibres">,
  findings: DotFindings,
): Setup {
  if (!curves.fibres) return setup;
  if (!setup.optodes && !setup.sources && !setup.detectors) {
    return { ...setup, ...adopt(setup, curves.fibres, findings) };
  }
  compareDistances(setup, curves, curves.fibres, findings);
  return setup;
}
