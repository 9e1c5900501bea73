import type { Stack } from "../core/images.js";
import { withLifetimeCompute } from "../workers/compute.js";
import { analyseStack } from "./analyse.js";
import { badOption } from "./bad-option.js";
import { checkAcquisition, checkStack } from "./check.js";
import { shareMaps } from "./maps.js";
import type { LifetimeMapName, LifetimeOptions, OxygenMapName, OxygenOptions } from "./options.js";
import { DEGREE } from "./phases/steps.js";
import { applyProbe, oxygenSlope, type Probe } from "./probes/index.js";
import { selections, union, vessels } from "./regions/selection.js";
import { checkAgainstProbe, oxygenDifference, withOxygen } from "./regions/statistics.js";
import type {
  EnFaceStack,
  LifetimeResult,
  LifetimeStatistics,
  Maps,
  OxygenResult,
} from "./results.js";

/** The main map, and those that were asked for. A decay has a phasor only if it has a response. */
function wantedMaps(main: "po2" | "lifetime", options: LifetimeOptions<OxygenMapName>) {
  const { maps = [], decay, irf, reference, components = 1 } = options;
  const known: (keyof Maps)[] = ["lifetime", "lifetimeSd", "intensity", ...shareMaps(components)];
  if (!decay || irf || reference) known.push("phase", "modulation");
  if (main === "po2") known.push("po2", "po2Sd");
  if (!Array.isArray(maps) || !maps.every((name: keyof Maps) => known.includes(name))) {
    throw badOption("maps", maps, `List any of ${known.join(", ")}.`);
  }
  return new Set<keyof Maps>([main, ...(maps as (keyof Maps)[])]);
}

function mmHgPerDegree({ lifetimeSeconds }: LifetimeStatistics, probe: Probe, frequencyHz = NaN) {
  const omega = 2 * Math.PI * frequencyHz;
  const secondsPerRadian = (1 + (omega * lifetimeSeconds) ** 2) / omega;
  return Math.abs(oxygenSlope(lifetimeSeconds, probe)) * secondsPerRadian * DEGREE;
}

/**
 * A map of lifetime, in µs, from phase steps or from decays. The instrument's imperfections
 * are fitted and corrected, and data that the model cannot explain is refused.
 *
 * @example
 * const { lifetime, phase, field } = await estimateLifetime(
 *   { data, width, height, frames },
 *   { frequencyHz: 80e6, reference: { stack: dye, lifetimeSeconds: 4e-9 }, maps: ["phase"] },
 * );
 */
export async function estimateLifetime<Names extends LifetimeMapName = never>(
  stack: Stack | EnFaceStack,
  options: LifetimeOptions<Names>,
): Promise<LifetimeResult<Names>> {
  checkStack(stack, "The stack");
  checkAcquisition(options);
  const names = wantedMaps("lifetime", options);
  const regions = selections(options, stack.width * stack.height);
  return withLifetimeCompute(options, async (compute) => {
    const analysed = await analyseStack(compute, stack, options, regions);
    const maps = (await analysed.maps(names)) as Maps;
    return { ...maps, ...analysed.analysis, ...analysed.findings.remarks() };
  });
}

/**
 * A map of pO2, in mmHg, from phase steps or from decays, with statistics for the field and for any
 * regions. The instrument's imperfections are fitted and corrected, and data that the model cannot
 * explain is refused.
 *
 * @example
 * const { po2, po2Sd, field, warnings } = await estimateOxygen(
 *   { data, width, height, frames },
 *   { frequencyHz: 1600, probe: { tau0Seconds: 637e-6, kq: 381 }, phaseOffsetDegrees: 8, maps: ["po2Sd"] },
 * );
 */
export async function estimateOxygen<Names extends OxygenMapName = never>(
  stack: Stack | EnFaceStack,
  options: OxygenOptions<Names>,
): Promise<OxygenResult<Names>> {
  checkStack(stack, "The stack");
  checkAcquisition(options);
  const applied = applyProbe(options);
  const { probe } = applied.options;
  const names = wantedMaps("po2", options);
  const regions = selections(options, stack.width * stack.height);
  const sides = vessels(regions, options.arteriovenous);
  return withLifetimeCompute(options, async (compute) => {
    const analysed = await analyseStack(compute, stack, applied.options, regions);
    const { analysis, findings } = analysed;
    findings.add(applied.findings);
    checkAgainstProbe(analysis.field, probe, findings);
    const arteriovenous = sides && {
      arteries: sides.arteries.map(({ name }) => name),
      veins: sides.veins.map(({ name }) => name),
      ...oxygenDifference(await analysed.fit([sides.arteries, sides.veins].map(union)), probe),
    };
    return {
      ...((await analysed.maps(names, probe)) as Maps),
      ...analysis,
      field: withOxygen(analysis.field, probe),
      regions: analysis.regions.map((region) => withOxygen(region, probe)),
      settings: { ...analysis.settings, ...applied.settings },
      mmHgPerDegree: mmHgPerDegree(
        analysis.field,
        probe,
        options.decay ? NaN : options.frequencyHz,
      ),
      ...(arteriovenous && { arteriovenous }),
      ...findings.remarks(),
    };
  });
}
