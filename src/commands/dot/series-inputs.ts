// From the paths and option values of `dot fit --series` to the library's arguments.
import { concerning } from "../../core/errors.js";
import { readCurveSeries } from "../../io/curves/series.js";
import type { SeriesFile } from "../../io/curves/types.js";
import type { ReportedGeometry } from "../../reports/dot/geometry.js";
import { ANY_FIBRES, checkPairs } from "../../tomography/curves/check.js";
import type { FlatGeometry } from "../../tomography/fit/options.js";
import type { Setup } from "../../tomography/setup/types.js";
import { timeUnitNs } from "../../tomography/setup/units.js";
import type { JobContext } from "../command.js";
import { withFibres } from "./file-fibres.js";
import { channelChoice, checkSetupFile, loadSetup, onlyPair } from "./inputs.js";
import {
  checkFlatValues,
  flatGeometryOf,
  isFlat,
  layoutOfSetup,
  layoutOfSurface,
} from "./layout.js";
import type { DotFindings } from "./messages.js";
import type { FIT_OPTIONS } from "./options.js";

/** One wavelength's acquisitions, with their geometry. */
export interface LoadedSeries {
  series: SeriesFile;
  setup: Setup | FlatGeometry;
  layout: ReportedGeometry;
}

export async function loadSeries(
  { inputs, values, open, run }: JobContext<typeof FIT_OPTIONS>,
  findings: DotFindings,
): Promise<{ name: string; all: LoadedSeries[] }> {
  const index = isFlat(values) ? checkFlatValues(inputs, values) : NaN;
  const loaded = isFlat(values) ? undefined : await loadSetup(inputs[0], open, values.mask);
  findings.add(loaded?.findings.list ?? []);
  const paths = inputs.slice(loaded ? 1 : 0);
  const name = paths.length > 1 ? `${paths[0]} and ${paths.length - 1} more` : paths[0];
  const { binTimes, binWidthNs, wavelengthNm, frames, intervalSeconds } = values;
  const gate = loaded?.written.time?.gate;
  const files = await readCurveSeries(await Promise.all(paths.map((path) => open(path))), {
    binTimes,
    binWidthNs,
    ...channelChoice(values),
    wavelengthNm,
    frames,
    intervalSeconds,
    gateNs: loaded && gate !== undefined ? gate * timeUnitNs(loaded.written) : undefined,
    pair: loaded && onlyPair(loaded.setup),
    namesPairsInOrder: !loaded,
    signal: run.signal,
  });
  const all = [];
  for (const series of files) {
    findings.add(series.findings);
    if (loaded) {
      const setup = withFibres(loaded.setup, series, findings);
      const problem = await checkSetupFile(inputs[0], setup);
      await concerning(name, () => checkPairs(problem, series.pairs, "the curves"));
      all.push({ series, setup, layout: layoutOfSetup(setup, loaded.written) });
    } else {
      const { sourcesMm: sources, detectorsMm: detectors } = series.fibres ?? {};
      const fibres =
        sources && detectors && !values.distancesMm ? { sources, detectors } : ANY_FIBRES;
      await concerning(name, () => checkPairs(fibres, series.pairs, "the curves"));
      const setup = flatGeometryOf(series, { ...values, index }, findings);
      all.push({ series, setup, layout: layoutOfSurface(setup, series) });
    }
  }
  return { name, all };
}
