import { concerning, LumitauError } from "../../core/errors.js";
import { about, type Finding } from "../../core/finding.js";
import type { Stack } from "../../core/images.js";
import type { RunOptions } from "../../core/run.js";
import {
  estimateLifetime,
  estimateOxygen,
  type LifetimeMapName,
  type Maps,
} from "../../lifetime/index.js";
import { shareMaps } from "../../lifetime/maps.js";
import type { PointResult, Refusal } from "../../reports/oxygen/results.js";
import type { Acquisition } from "./acquisition.js";
import { seriesRefused } from "./messages.js";
import type { LibraryOptions } from "./settings.js";

/** The maps that a job stores. */
export function mapNames(options: LibraryOptions): (keyof Maps)[] {
  const main = options.probe
    ? (["po2", "po2Sd", "lifetime"] as const)
    : (["lifetime", "lifetimeSd"] as const);
  return [...main, ...furtherMapNames(options)];
}

/** A decay has a phasor only if a response calibrates it. */
export const hasPhasors = ({ decay, irf }: LibraryOptions) => !decay || irf !== undefined;

function furtherMapNames(options: LibraryOptions): LifetimeMapName[] {
  const phasor = hasPhasors(options) ? (["phase", "modulation"] as const) : [];
  return [...shareMaps(options.components), ...phasor, "intensity"];
}

/** Estimates every map that a job stores, or besides pO2 and lifetime `only` these. */
export function estimatePoint(
  stack: Stack,
  options: LibraryOptions,
  only?: readonly (keyof Maps)[],
): Promise<PointResult> {
  const { probe, arteriovenous, ...rest } = options;
  const wanted = <Name extends keyof Maps>(sd: Name) =>
    [sd, ...furtherMapNames(options)].filter((name) => only?.includes(name) ?? true);
  return probe
    ? estimateOxygen(stack, {
        ...rest,
        probe,
        arteriovenous,
        maps: ["lifetime", ...wanted("po2Sd")],
      })
    : estimateLifetime(stack, { ...rest, maps: wanted("lifetimeSd") });
}

/**
 * Reads and estimates one point after another. A blink should not cost a whole time course, so a
 * refused point is passed on as such. But a fault in half of the points is probably in them all.
 */
export async function* estimatePoints(
  acquisition: Acquisition,
  run: RunOptions,
): AsyncGenerator<PointResult | Refusal> {
  const { path, geometry, options } = acquisition;
  const isSeries = geometry.points > 1;
  const pointRun = isSeries ? { ...run, onProgress: undefined } : run;
  const refusals: Finding[] = [];
  for (let point = 0; point < geometry.points; point++) {
    if (isSeries) run.onProgress?.({ stage: "points", done: point, total: geometry.points });
    yield await concerning(path, async () => {
      const stack = await acquisition.readPoint(point);
      const blank = await acquisition.readBlank(point);
      try {
        return await estimatePoint(stack, { ...options, blank, ...pointRun });
      } catch (error) {
        if (!isSeries || !(error instanceof LumitauError) || error.code !== "refused") throw error;
        const [refusal] = error.findings;
        refusals.push(about(`Point ${point + 1}`, refusal));
        if (2 * refusals.length < geometry.points) return { refusal };
        const fault = seriesRefused(refusals[0], refusals.length, geometry.points);
        throw new LumitauError("refused", fault, { cause: error });
      }
    });
  }
}
