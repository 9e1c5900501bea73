import { concerning } from "../../core/errors.js";
import { checkProbe } from "../../lifetime/probes/check.js";
import { byTemperature, MAX_DRIFT_CELSIUS, repeatsTension } from "../../lifetime/probes/pool.js";
import type {
  CalibrationMeasurement,
  CalibrationPoint,
  Probe,
} from "../../lifetime/probes/probe.js";
import { readDocument } from "../document.js";
import { isWorkbook } from "../format.js";
import type { Source } from "../source.js";
import { MEBIBYTE, readText } from "../text.js";
import { probeFromDocument } from "./document.js";
import { readCalibration } from "./measurements.js";

export { formatProbe } from "./document.js";
export { readCalibration, type CalibrationOptions } from "./measurements.js";
export { probeFileSchema } from "./schema.js";

/** Every model has one of these keys. */
const DOCUMENT_START =
  /^ *(?:\{|(?:k_?q_?1?|a_?1|points|calibrations|temperatures)\b[^:\n]{0,40}:)/im;

async function isDocument(source: Source): Promise<boolean> {
  if (/\.(ya?ml|json)$/i.test(source.name)) return true;
  if (/\.[ct]sv$/i.test(source.name) || (await isWorkbook(source))) return false;
  return DOCUMENT_START.test(await readText(source, 4 * MEBIBYTE));
}

const tableOf = (points: readonly CalibrationPoint[]) => ({
  model: "table",
  points: points.map(({ po2MmHg, lifetimeSeconds }) => ({ po2MmHg, lifetimeSeconds })),
});

function probeFromTable(measurements: readonly CalibrationMeasurement[]): Probe {
  const curves = byTemperature(measurements);
  const isSteady = curves.every(
    ({ points, fromCelsius, toCelsius }) =>
      points.length > 1 && toCelsius - fromCelsius <= MAX_DRIFT_CELSIUS,
  );
  // One titration whose bath drifted is one table, at no certain temperature.
  if (curves.length === 0 || (!isSteady && !repeatsTension(measurements)))
    return checkProbe(tableOf(measurements));
  const calibrations = curves.map(({ temperatureCelsius, points }) => ({
    temperatureCelsius,
    ...tableOf(points),
  }));
  return checkProbe(
    curves.length === 1 ? calibrations[0] : { model: "by-temperature", calibrations },
  );
}

/**
 * Reads a probe's calibration: constants or points in YAML or JSON, or a table of pO2 and lifetime.
 *
 * @example
 * const probe = await readProbe(sourceFromBlob("probe.yaml", await openAsBlob("probe.yaml")));
 */
export function readProbe(source: Source): Promise<Probe> {
  return concerning(source.name, async () => {
    if (await isDocument(source)) return probeFromDocument(await readDocument(source));
    return probeFromTable(await readCalibration(source));
  });
}
