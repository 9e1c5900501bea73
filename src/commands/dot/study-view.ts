import { renderFigure, renderThumbnail } from "../../figures/index.js";
import type { Source } from "../../io/source.js";
import { readVolume } from "../../io/volume.js";
import { isSameRange, THUMBNAIL_PIXELS, type StudyView } from "../study/view.js";
import type { Summary } from "../summary.js";
import {
  coefficientLabel,
  lookOf,
  COEFFICIENT_LOOKS,
  shownMaps,
  type ImageRecord,
} from "../../reports/dot/image-figures.js";
import { cut } from "../../reports/dot/planes.js";
import { coefficientColumn } from "./regions-table.js";
import { sliceFigure } from "../../reports/dot/slice-figures.js";

/** A bulk fit's summary has no maps. */
const recordOf = (summary: Summary) => ({ maps: {}, ...summary }) as unknown as ImageRecord;

async function readMap(source: Source) {
  const { data, width, height, depth } = await readVolume(source);
  return { data: Float32Array.from(data), width, height, depth };
}

/** How a study shows the results of `dot fit` and `dot reconstruct`. */
export const DOT_STUDY_VIEW: StudyView = {
  maps(summary) {
    const record = recordOf(summary);
    return shownMaps(record).map(([name, { ownRange }]) => {
      const label = coefficientLabel(name, record.units);
      return { key: label, label, colourMap: COEFFICIENT_LOOKS[name].colourMap, range: ownRange };
    });
  },

  measures(summary) {
    const { units } = recordOf(summary);
    return (["mua", "musp"] as const).map((name) => ({
      label: coefficientLabel(name, units),
      column: coefficientColumn(name, units),
      errorColumn: coefficientColumn(`${name}_se`, units),
    }));
  },

  async redraw(summary, openOutput, ranges) {
    const stored = recordOf(summary);
    const maps = Object.fromEntries(
      shownMaps(stored).map(([name, map], index) => [name, { ...map, range: ranges[index] }]),
    );
    const record = { ...stored, maps };
    const sensitivity = await readMap(await openOutput("sensitivity.tif"));
    const files = [];
    let thumbnail: Uint8Array | undefined;
    const drawn = shownMaps(stored).map(([, { range }]) => range);
    for (const [index, entry] of shownMaps(record).entries()) {
      const volume = await readMap(await openOutput(`${entry[0]}.tif`));
      const look = lookOf(entry, record, summary.inputs[1], sensitivity);
      if (!isSameRange(drawn[index], ranges[index])) {
        const content = await renderFigure(sliceFigure(volume, record, look));
        files.push({ name: `${entry[0]}.png`, content });
      }
      const layer = cut(volume, { normal: 2, index: look.through?.[2] ?? 0 });
      thumbnail ??= await renderThumbnail(layer, { ...look, size: THUMBNAIL_PIXELS, yUp: true });
    }
    return { files, fields: { maps }, thumbnail: thumbnail ?? new Uint8Array() };
  },
};
