import { renderFigure, renderThumbnail } from "../../figures/index.js";
import { openSeries } from "../../io/series.js";
import { pixelAspectOf } from "../../reports/oxygen/geometry.js";
import { isSameRange, THUMBNAIL_PIXELS, type StudyView } from "../study/view.js";
import type { Summary } from "../summary.js";
import { mainFigure, type FigureRecord } from "../../reports/oxygen/main-figure.js";
import { displayFor, displayOf, type OxygenEstimate } from "../../reports/oxygen/quantity.js";

/** A table of decays has none. */
const figureOf = (summary: Summary) => summary.figure as FigureRecord | undefined;

/** How a study shows the results of `oxygen` and `lifetime`. */
export const VIEW: StudyView = {
  maps(summary) {
    const figure = figureOf(summary);
    if (!figure?.robustRange) return [];
    const { quantity, colourMap, ownRange: range } = figure;
    const { label, unitFactor } = displayOf(quantity, range[1]);
    return [{ key: quantity, label, unitFactor, colourMap, range }];
  },

  measures(summary) {
    if (summary.command === "oxygen") {
      const { label } = displayOf("po2", 1);
      return [{ column: "po2_mmhg", errorColumn: "po2_se_mmhg", label }];
    }
    const figure = figureOf(summary);
    const { label, unitFactor } = figure
      ? displayOf("lifetime", figure.range[1])
      : displayFor("lifetime", summary.regions as OxygenEstimate[]);
    return [{ column: "lifetime_us", errorColumn: "lifetime_se_us", label, unitFactor }];
  },

  async redraw(summary, openOutput, [range]) {
    const drawn = summary.figure as FigureRecord;
    const figure = { ...drawn, range };
    const maps = await openSeries(await openOutput(`${figure.quantity}.tif`), {
      framesPerPoint: 1,
    });
    const image = await maps.readPoint(figure.page);
    const look = { range, colourMap: figure.colourMap, pixelAspect: pixelAspectOf(figure) };
    return {
      files: isSameRange(drawn.range, range)
        ? []
        : [
            {
              name: `${figure.quantity}.png`,
              content: await renderFigure(mainFigure(image, figure)),
            },
          ],
      fields: { figure },
      thumbnail: await renderThumbnail(image, { ...look, size: THUMBNAIL_PIXELS }),
    };
  },
};
