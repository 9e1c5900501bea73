import type { PixelPoint } from "../../core/images.js";
import type { PixelBox } from "../../wasm/raster.js";
import { textWidth, type TextStyle } from "../drawing/text.js";

const GAP = 3;

export interface Label {
  text: string;
  /** Where its middle could lie, best first. */
  places: readonly PixelPoint[];
}

/**
 * Gives each label in turn its first place that covers no earlier one, moved into the area if it
 * juts out. A label with no such place gets none.
 */
export function placeLabels(
  labels: readonly Label[],
  style: TextStyle,
  area: PixelBox,
): (PixelPoint | undefined)[] {
  const taken: { x: number; y: number; width: number }[] = [];
  const height = style.size + GAP;
  const inside = (middle: number, length: number, start: number, room: number) =>
    Math.max(start + length / 2, Math.min(middle, start + room - length / 2));
  return labels.map(({ text, places }) => {
    const width = textWidth(text, style) + 2 * GAP;
    const place = places
      .map(([x, y]): PixelPoint => [
        inside(x, width, area.left, area.width),
        inside(y, height, area.top, area.height),
      ])
      .find(([x, y]) =>
        taken.every(
          (other) =>
            Math.abs(x - other.x) >= (width + other.width) / 2 || Math.abs(y - other.y) >= height,
        ),
      );
    if (place) taken.push({ x: place[0], y: place[1], width });
    return place;
  });
}
