import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import type { Series } from "../../io/series.js";
import type { SeriesGeometry } from "../../reports/oxygen/geometry.js";
import type { OxygenFindings } from "./messages.js";
import type { OxygenValues } from "./options.js";

function enFaceGeometry(
  series: Series,
  values: OxygenValues,
  findings: OxygenFindings,
): SeriesGeometry {
  if (series.points === 1) {
    const message = words`${option("enFace")} needs a series of optical sections, but this is one point of ${series.frames} frames. Give ${option("framesPerPoint")}.`;
    throw new LumitauError("invalid-input", message);
  }
  const asColumns = values.enFace?.axis === "x";
  const size = asColumns
    ? { width: series.points, height: series.height, points: 1 }
    : { width: series.width, height: series.points, points: 1 };
  const pixelSize = values.pixelSize ?? series.pixelSize;
  const spacing = values.lineSpacing ?? series.pointSpacingMicrometres;
  if (pixelSize && spacing !== undefined) {
    const across = asColumns ? { xMicrometres: spacing } : { yMicrometres: spacing };
    return { ...size, pixelSize: { ...pixelSize, ...across } };
  }
  findings.note("section-spacing-assumed");
  return size;
}

export function seriesGeometryOf(
  series: Series,
  values: OxygenValues,
  findings: OxygenFindings,
): SeriesGeometry {
  const { lineSpacing, interval, pixelSize = series.pixelSize } = values;
  if (lineSpacing !== undefined && !pixelSize) {
    const message = words`The file states no pixel size to compare ${option("lineSpacing")} with. Give ${option("pixelSize")}.`;
    throw new LumitauError("invalid-input", message);
  }
  if (values.enFace) return enFaceGeometry(series, values, findings);
  return {
    width: series.width,
    height: series.height,
    points: series.points,
    pixelSize: pixelSize && { ...pixelSize, yMicrometres: lineSpacing ?? pixelSize.yMicrometres },
    pointStepSeconds: interval ?? series.pointStepSeconds,
    pointTimesSeconds: interval === undefined ? series.pointTimesSeconds : undefined,
    pointSpacingMicrometres: interval === undefined ? series.pointSpacingMicrometres : undefined,
  };
}
