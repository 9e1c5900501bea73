// From curves as they were given to gates with known noise. No model has a part in it.
import { checkCurves, checkResponse, type FibreLists } from "../curves/check.js";
import type { Curves, InstrumentResponse, Pair, TimeWindow } from "../curves/types.js";
import { lengthMm, type Path } from "../domain/body.js";
import type { TomographyFindings } from "../findings.js";
import { chooseGates, type Gates } from "./gates.js";
import { gateCurves, type GatedCurves } from "./measurement.js";
import { onCommonBins, onCommonPairs } from "./reference.js";
import { tailVariance, withoutBackground } from "./response.js";

export interface Recording {
  /** The curves as they were given. */
  bins: Curves;
  response?: InstrumentResponse;
  /** The `tailVariance` of each live pair's response. */
  tailVariances: number[];
  gates: Gates;
  /** The live pairs, in the order of both measurements' curves. */
  pairs: Pair[];
  /** The straight distance between each one's fibres. */
  distancesMm: number[];
  subject: GatedCurves;
  reference?: GatedCurves;
}

export interface Companions {
  irf?: InstrumentResponse;
  reference?: Curves;
  background?: TimeWindow;
  /** For curves that do not give their own. */
  gateNs?: number;
}

/** A smaller share of the response's peak is not worth a note. */
const NOTABLE_BACKGROUND = 1e-4;

export function prepareRecording(
  { fibres, paths }: { fibres: FibreLists; paths: (pairs: readonly Pair[]) => Path[] },
  curves: Curves,
  { irf, reference, background, gateNs }: Companions,
  findings: TomographyFindings,
): Recording {
  const checked = checkCurves(fibres, curves);
  const bins = { ...checked, gateNs: checked.gateNs ?? gateNs };
  const sets = reference
    ? onCommonBins(bins, checkCurves(fibres, reference, "the reference"))
    : [bins];
  const given = irf && checkResponse(fibres, irf, bins.pairs);
  const { response, largestShare = 0 } = given ? withoutBackground(given) : {};
  if (largestShare > NOTABLE_BACKGROUND) {
    findings.note("response-background-subtracted", { shareOfPeak: largestShare });
  }
  const gates = chooseGates(sets);
  const own = gateCurves(sets[0], { name: "curves", gates, background }, findings);
  const other = sets[1] && gateCurves(sets[1], { name: "reference", gates, background }, findings);
  const [subject, standard] = other ? onCommonPairs(own, other, findings) : [own];
  const pairs = subject.curves.map(({ pair }) => pair);
  const distancesMm = paths(pairs).map(lengthMm);
  const shared = given && !given.pairs ? tailVariance(given, pairs[0]) : 0;
  const tailVariances = pairs.map((pair) => (given?.pairs ? tailVariance(given, pair) : shared));
  return { bins, response, tailVariances, gates, pairs, distancesMm, subject, reference: standard };
}
