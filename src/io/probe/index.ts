import { concerning } from "../../core/errors.js";
import { checkProbe } from "../../lifetime/probes/check.js";
import { byTemperature } from "../../lifetime/probes/pool.js";
import type { CalibrationPoint, Probe } from "../../lifetime/probes/probe.js";
import { readDocument } from "../document.js";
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
  return (
    !/\.[ct]sv$/i.test(source.name) && DOCUMENT_START.test(await readText(source, 4 * MEBIBYTE))
  );
}

const tableOf = (points: readonly CalibrationPoint[]) => ({
  model: "table",
  points: points.map(({ po2MmHg, lifetimeSeconds }) => ({ po2MmHg, lifetimeSeconds })),
});

/**
 * Reads a probe's calibration: constants or points in YAML or JSON, or a table of pO2 and lifetime.
 *
 * @example
 * const probe = await readProbe(sourceFromBlob("probe.yaml", await openAsBlob("probe.yaml")));
 */
export function readProbe(source: Source): Promise<Probe> {
  return concerning(source.name, async () => {
    if (await isDocument(source)) return probeFromDocument(await readDocument(source));
    const measurements = await readCalibration(source);
    const groups = byTemperature(measurements);
    if (groups.length < 2) return checkProbe(tableOf(measurements));
    const calibrations = groups.map(({ temperatureCelsius, points }) => ({
      temperatureCelsius,
      ...tableOf(points),
    }));
    return checkProbe({ model: "by-temperature", calibrations });
  });
}
