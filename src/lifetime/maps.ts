// From the corrected planes to the maps that the caller asked for.
import type { Floats } from "../wasm/arena.js";
import { blankBelow, phasorMaps } from "../wasm/lifetime/maps.js";
import { addScaledPlane } from "../wasm/lifetime/resample.js";
import { copy } from "../wasm/vector.js";
import type { MapRequest, MeasuredStack } from "./model.js";
import { prepareProbe, type Probe } from "./probes/index.js";
import type { Maps, ShareMapName } from "./results.js";
import { smooth } from "./smoothing/index.js";

/** The maps of so many components' shares. One component has none. */
export function shareMaps(components = 1): ShareMapName[] {
  const numbers = components > 1 ? ([1, 2, 3] as const).slice(0, components) : [];
  return numbers.flatMap((number) => [`share${number}`, `share${number}Sd`] as const);
}

/** Smooths, and converts in place. It uses up the measurement's planes. */
export async function makeMaps(
  measurement: MeasuredStack,
  { names, smoothing, probe }: MapRequest & { probe?: Probe },
): Promise<Partial<Maps>> {
  const { compute, planes, noise } = measurement.projection;
  const { workspace, pacer } = compute;
  const maps: Partial<Maps> = {};
  const deliver = async (name: keyof Maps, plane?: Floats) => {
    if (!plane || !names.has(name)) return;
    maps[name] = { data: workspace.copyOut(plane), width: planes.width, height: planes.height };
    await pacer.checkpoint();
  };
  const wantsPhasors =
    measurement.fillDepth !== undefined && (names.has("phase") || names.has("modulation"));
  const wantsSd = [...names].some((name) => name.endsWith("Sd"));
  const extras = { a0: wantsPhasors || (wantsSd && measurement.errorsNeedMean), phaseSd: wantsSd };
  const smoothed = await smooth(compute, planes, noise, smoothing, extras);
  const { a0, a1, b1, phaseSd: sd } = smoothed;
  const further = (await measurement.furtherMaps?.(smoothed, { names, smoothing })) ?? {};
  // The threads give their memory back before the maps are copied out.
  compute.pool.stop();

  for (const name of names) await deliver(name, further[name]);
  // Adding none of a1 carries over only its NaN.
  if (names.has("intensity")) addScaledPlane(workspace, planes.a0, planes.a1, 0);
  await deliver("intensity", planes.a0);
  const [spare, otherSpare] = [planes.a1, planes.b1];
  measurement.finishPhasors(smoothed, [spare, otherSpare]);
  if (a0 && wantsPhasors) {
    measurement.fillDepth?.(otherSpare);
    phasorMaps(workspace, { a0, a1, b1 }, spare, otherSpare);
    await deliver("phase", spare);
    await deliver("modulation", otherSpare);
  }
  measurement.toLifetimes(smoothed, spare);
  if (names.has("lifetime") || names.has("lifetimeSd")) {
    // No lifetime is negative. pO2 keeps a phase that noise takes past 90°, or its mean would be biased.
    copy(workspace, a1, spare);
    if (sd) copy(workspace, b1, sd);
    blankBelow(workspace, 0, a1, sd && b1);
    await deliver("lifetime", a1);
    await deliver("lifetimeSd", sd && b1);
  }
  if (probe) {
    prepareProbe(workspace, probe)(spare, spare, sd);
    await deliver("po2", spare);
    await deliver("po2Sd", sd);
  }
  return maps;
}
