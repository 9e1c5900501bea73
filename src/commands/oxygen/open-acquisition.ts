// From settings and sources to the library's arguments.
import { concerning } from "../../core/errors.js";
import type { Stack } from "../../core/images.js";
import type { RunOptions } from "../../core/run.js";
import { openSeries, type Series } from "../../io/series.js";
import { assembleEnFace, prepareReference } from "../../lifetime/index.js";
import { pixelAspectOf, type SeriesGeometry } from "../../reports/oxygen/geometry.js";
import type { Open } from "../open.js";
import type { Acquisition } from "./acquisition.js";
import {
  allowsGaps,
  openBlank,
  probeOf,
  readFrames,
  readMask,
  readNamedRegions,
  type Reading,
} from "./companions.js";
import { withDecayAxisChecked } from "./decay-axis.js";
import { loadDecayResponse } from "./decay-response.js";
import { withFileSettings } from "./file-settings.js";
import { seriesGeometryOf } from "./geometry.js";
import { OxygenFindings } from "./messages.js";
import type { OxygenValues } from "./options.js";
import { checkTiming, optionsFromSettings, type LibraryOptions } from "./settings.js";
import { withPointsSummed } from "./summed-series.js";

async function instrumentOptions(series: Series, reading: Reading, run: RunOptions) {
  const { values } = reading;
  const { dark, reference: path, referenceLifetime: lifetimeSeconds } = values;
  const options: LibraryOptions = {
    ...optionsFromSettings(values),
    saturation: values.saturation ?? series.saturation,
    dark: typeof dark === "string" ? await readFrames("dark", dark, series, reading) : dark,
  };
  if (options.decay) return { ...options, irf: await loadDecayResponse(reading) };
  if (path === undefined || lifetimeSeconds === undefined) return options;
  const stack = await readFrames("reference", path, series, reading);
  const prepare = () => prepareReference({ stack, lifetimeSeconds }, { ...options, ...run });
  return { ...options, reference: await concerning(path, prepare) };
}

async function mapOptions(geometry: SeriesGeometry, reading: Reading): Promise<LibraryOptions> {
  const { mask, regions } = reading.values;
  return {
    pixelAspect: pixelAspectOf(geometry),
    mask: mask === undefined ? undefined : await readMask(mask, geometry, reading),
    regions: regions === undefined ? undefined : await readNamedRegions(regions, geometry, reading),
  };
}

async function* sectionsOf(series: Series, run: RunOptions): AsyncGenerator<Stack> {
  for (let point = 0; point < series.points; point++) {
    run.onProgress?.({ stage: "sections", done: point, total: series.points });
    yield series.readPoint(point);
  }
}

/** Opens a stack and reads the files that its settings name. With a probe, it gives pO2. */
export async function openAcquisition(
  path: string,
  typed: OxygenValues,
  open: Open,
  run: RunOptions,
): Promise<Acquisition> {
  const probe = await probeOf(typed, open);
  const series = await openSeries(await open(path), { ...typed, force: allowsGaps(typed) });
  const { values, findings: overridden } = withFileSettings(typed, series);
  checkTiming(values, typed);
  const findings = new OxygenFindings();
  findings.add([...series.findings, ...overridden]);
  const reading = { path, values, open, findings };
  const geometry = await concerning(path, () => seriesGeometryOf(series, values, findings));
  const forMaps = await mapOptions(geometry, reading);
  const instrument = await instrumentOptions(series, reading, run);
  if (instrument.decay && !instrument.irf && values.frequency !== undefined) {
    findings.warn("frequency-unused");
  }
  const blankAt =
    values.blank === undefined ? undefined : await openBlank(values.blank, series, reading);
  const readBlank = async (point: number) => blankAt?.(point);
  const frames = withDecayAxisChecked(series, reading);
  const band = values.enFace;
  const sectionOptions = { ...instrument, ...run, onProgress: undefined };
  return withPointsSummed({
    path,
    quantity: probe ? "po2" : "lifetime",
    values,
    series,
    geometry,
    options: { ...instrument, ...forMaps, probe },
    findings,
    readBlank,
    readPoint: (point) =>
      concerning(path, async () =>
        band
          ? assembleEnFace(sectionsOf(frames, run), band, {
              ...sectionOptions,
              blank: await readBlank(0),
            })
          : frames.readPoint(point),
      ),
  });
}
