import { LumitauError } from "../../core/errors.js";
import type { Floats } from "../../wasm/arena.js";
import { unmixPlanes } from "../../wasm/conversion.js";
import { withWorkspace } from "../../wasm/workspace.js";
import { solve } from "./bulk.js";
import { HaemoglobinFindings } from "./messages.js";
import type { AbsorptionMap, HaemoglobinMaps, UnmixOptions } from "./types.js";
import { designUnmixing } from "./unmixing.js";

function shapeOf({ mua, wavelengthNm }: AbsorptionMap): string {
  const { data, width, height, depth } = mua ?? {};
  if (ArrayBuffer.isView(data) && data.length === width * height * depth)
    return `${width}×${height}×${depth}`;
  throw new LumitauError(
    "invalid-input",
    `mua at ${wavelengthNm} nm must be { data, width, height, depth }, with a value for each sample.`,
  );
}

function requireOneShape(maps: readonly AbsorptionMap[]): void {
  const other = maps.find((map) => shapeOf(map) !== shapeOf(maps[0]));
  if (!other) return;
  const shapes = [maps[0], other].map((map) => `${shapeOf(map)} samples at ${map.wavelengthNm} nm`);
  throw new LumitauError(
    "invalid-input",
    `The maps have ${shapes.join(" and ")}. Reconstruct every wavelength on the same grid.`,
  );
}

/**
 * Maps of haemoglobin, from maps of μa on one grid at two or more wavelengths.
 *
 * @example
 * const { sto2 } = await unmixHaemoglobinMaps([
 *   { wavelengthNm: 690, mua: (await reconstructMedium(setup, curves690)).mua },
 *   { wavelengthNm: 830, mua: (await reconstructMedium(setup, curves830)).mua },
 * ]);
 */
export async function unmixHaemoglobinMaps(
  maps: readonly AbsorptionMap[],
  options: UnmixOptions = {},
): Promise<HaemoglobinMaps> {
  const findings = new HaemoglobinFindings(options.force);
  const unmixing = designUnmixing(maps, options, findings);
  requireOneShape(maps);
  const { width, height, depth } = maps[0].mua;
  const { weights, toPerMm } = unmixing;
  const atNoAbsorption = solve(
    unmixing,
    maps.map(() => 0),
  );
  return withWorkspace((workspace) => {
    const terms = maps.map(({ mua }, i) => ({
      mua: workspace.copyIn(new Float32Array(mua.data)),
      hbo: weights.hbo[i] * toPerMm[i],
      hbr: weights.hbr[i] * toPerMm[i],
    }));
    const [hbo, hbr, hbt, sto2] = [0, 1, 2, 3].map(() =>
      workspace.allocate(Float32Array, width * height * depth),
    );
    const impossible = unmixPlanes(workspace, terms, atNoAbsorption, { hbo, hbr, hbt, sto2 });
    if (impossible > 0) findings.warn("negative-concentrations", { samples: impossible });
    const volume = (block: Floats) => ({ data: workspace.copyOut(block), width, height, depth });
    return {
      hbo: volume(hbo),
      hbr: volume(hbr),
      hbt: volume(hbt),
      sto2: volume(sto2),
      ...findings.remarks(),
    };
  });
}
