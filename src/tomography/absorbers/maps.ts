import { LumitauError } from "../../core/errors.js";
import type { Volume } from "../../core/images.js";
import { dot } from "../../fitting/linear.js";
import type { Floats } from "../../wasm/arena.js";
import { saturationPlanes, unmixPlanes } from "../../wasm/conversion.js";
import { withWorkspace } from "../../wasm/workspace.js";
import { HaemoglobinFindings } from "./messages.js";
import { perMmFactor, spectralModel, tissueOf, varianceOf, listWavelengths } from "./model.js";
import { byMass, type ByQuantity } from "./quantities.js";
import { judgeSeparation, MAX_COST } from "./separation.js";
import type {
  Absorber,
  AbsorptionMap,
  Chromophore,
  HaemoglobinMaps,
  UnmixOptions,
} from "./types.js";
import { weightsFor } from "./unmixing.js";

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
 * Maps of haemoglobin or other `absorbers`, from maps of μa on one grid at two or more wavelengths.
 *
 * @example
 * const { sto2 } = await unmixHaemoglobinMaps([
 *   { wavelengthNm: 690, mua: (await reconstructMedium(setup, curves690)).mua },
 *   { wavelengthNm: 830, mua: (await reconstructMedium(setup, curves830)).mua },
 * ]);
 */
export async function unmixHaemoglobinMaps<Fitted extends Absorber = "haemoglobin">(
  maps: readonly AbsorptionMap[],
  options: UnmixOptions<Fitted> = {},
): Promise<HaemoglobinMaps<Fitted>> {
  const findings = new HaemoglobinFindings(options.force);
  const model = spectralModel(tissueOf(options), listWavelengths(maps));
  judgeSeparation(model, findings);
  requireOneShape(maps);
  const weights = weightsFor(model, maps.map(varianceOf));
  const { width, height, depth } = maps[0].mua;
  const volumes: ByQuantity<Volume> = {};
  const warnOfNegative = (absorber: Absorber, samples: number) => {
    if (samples > 0) findings.warn("negative-concentrations", { samples, absorber });
  };
  await withWorkspace((workspace) => {
    const planes = maps.map(({ mua }) => workspace.copyIn(new Float32Array(mua.data)));
    const allocate = () => workspace.allocate(Float32Array, width * height * depth);
    const volume = (block: Floats) => ({ data: workspace.copyOut(block), width, height, depth });
    const unmix = (name: Chromophore, floor = -Infinity) => {
      const [row, block] = [weights[name]!, allocate()];
      const terms = planes.map((mua, i) => ({ mua, weight: row[i] * perMmFactor(maps[i]) }));
      const offset = -dot(row, model.assumedPerMm);
      const below = unmixPlanes(workspace, terms, { offset, floor }, block);
      volumes[name] = volume(block);
      return { block, below };
    };
    if (model.absorbers.includes("haemoglobin")) {
      const [hbo, hbr, hbt, sto2] = [
        unmix("hbo").block,
        unmix("hbr").block,
        allocate(),
        allocate(),
      ];
      warnOfNegative("haemoglobin", saturationPlanes(workspace, { hbo, hbr, hbt, sto2 }));
      Object.assign(volumes, { hbt: volume(hbt), sto2: volume(sto2) });
    }
    // Tissue may have next to none of these, and then noise alone takes half of a map below 0.
    for (const name of byMass(model.absorbers))
      warnOfNegative(name, unmix(name, -MAX_COST[name]).below);
  });
  return { ...volumes, ...findings.remarks() } as HaemoglobinMaps<Fitted>;
}
