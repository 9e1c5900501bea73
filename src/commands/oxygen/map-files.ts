import { TiffWriter } from "../../io/tiff/writer.js";
import type { Maps } from "../../lifetime/index.js";
import type { OutputFile } from "../../reports/output-file.js";
import type { Acquisition } from "./acquisition.js";
import { mapNames } from "./points.js";

const MAP_FILES: Record<keyof Maps, { name: string; unit?: string }> = {
  po2: { name: "po2.tif", unit: "mmHg" },
  po2Sd: { name: "po2-sd.tif", unit: "mmHg" },
  lifetime: { name: "lifetime.tif", unit: "µs" },
  lifetimeSd: { name: "lifetime-sd.tif", unit: "µs" },
  share1: { name: "share-1.tif" },
  share1Sd: { name: "share-1-sd.tif" },
  share2: { name: "share-2.tif" },
  share2Sd: { name: "share-2-sd.tif" },
  share3: { name: "share-3.tif" },
  share3Sd: { name: "share-3-sd.tif" },
  phase: { name: "phase.tif", unit: "degrees" },
  modulation: { name: "modulation.tif" },
  intensity: { name: "intensity.tif", unit: "counts" },
};

/** The TIFF of each map, written a page at a time. */
export class MapFiles {
  readonly #writers: [keyof Maps, TiffWriter][];
  readonly #pixels: number;

  constructor({ geometry, options }: Acquisition) {
    const { width, height, points, pixelSize } = geometry;
    const layout = {
      width,
      height,
      pages: points,
      pixelType: "float32" as const,
      pixelSize,
      pageStepSeconds: geometry.pointStepSeconds,
      pageSpacingMicrometres: geometry.pointSpacingMicrometres,
    };
    this.#pixels = width * height;
    this.#writers = mapNames(options).map((map) => [
      map,
      new TiffWriter({ ...layout, valueUnit: MAP_FILES[map].unit }),
    ]);
  }

  *headers(): Generator<OutputFile> {
    for (const [map, writer] of this.#writers) {
      yield { name: MAP_FILES[map].name, content: writer.header() };
    }
  }

  /** The next page of each file. A map that is absent gets a page of NaN. */
  *pages(maps: Partial<Maps>): Generator<OutputFile> {
    for (const [map, writer] of this.#writers) {
      const data = maps[map]?.data ?? new Float32Array(this.#pixels).fill(NaN);
      yield { name: MAP_FILES[map].name, content: writer.page(data) };
    }
  }
}
