import type { Volume } from "../../core/images.js";
import { encodeNifti } from "../../io/nifti/writer.js";
import { encodeTiff } from "../../io/tiff/writer.js";
import type { OutputFile } from "../../reports/output-file.js";
import { lengthUnitMm } from "../../tomography/setup/units.js";
import type { MapGeometry } from "../../reports/dot/geometry.js";

/** A map as `name.tif`, and in 3D also as `name.nii`. `valueUnit` is plain text, such as `1/mm`. */
export function mapFiles(
  name: string,
  volume: Volume,
  geometry: MapGeometry,
  valueUnit: string,
): OutputFile[] {
  const { origin, spacing } = geometry.grid;
  const inMm = (length: number) => length * lengthUnitMm(geometry);
  const micrometres = 1000 * inMm(spacing);
  const is3D = origin.length === 3;
  const tiff = encodeTiff(volume, {
    pixelSize: { xMicrometres: micrometres, yMicrometres: micrometres },
    pageSpacingMicrometres: is3D ? micrometres : undefined,
    valueUnit,
  });
  if (!is3D) return [{ name: `${name}.tif`, content: tiff }];
  const nifti = encodeNifti(volume, {
    spacingMillimetres: [inMm(spacing), inMm(spacing), inMm(spacing)],
    originMillimetres: [inMm(origin[0]), inMm(origin[1]), inMm(origin[2])],
    description: `${name} (${valueUnit})`,
  });
  return [
    { name: `${name}.tif`, content: tiff },
    { name: `${name}.nii`, content: nifti },
  ];
}
