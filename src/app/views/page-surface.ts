import { INK, paintMap, sharpRule, type DrawingSurface } from "../../figures/drawing/surface.js";
import type { Workspace } from "../../wasm/workspace.js";

/** From the middle of a digit to its baseline, over the font's size. */
const BASELINE_DROP = 0.32;

/** A canvas of the page, with `scale` of its pixels to one of CSS. `shown` replaces each colour. */
export function pageSurface(
  workspace: Workspace,
  context: CanvasRenderingContext2D,
  scale: number,
  shown: (colour: string) => string,
): DrawingSurface {
  const inColour = (colour: string, draw: () => void) => {
    context.save();
    context.scale(scale, scale);
    context.fillStyle = shown(colour);
    draw();
    context.restore();
  };
  const fill: DrawingSurface["fill"] = (polygons, colour, clip) =>
    inColour(colour, () => {
      if (clip) {
        context.beginPath();
        context.rect(clip.left, clip.top, clip.width, clip.height);
        context.clip();
      }
      context.beginPath();
      for (const polygon of polygons)
        polygon.forEach(([x, y], corner) => (corner ? context.lineTo(x, y) : context.moveTo(x, y)));
      context.fill();
    });
  return {
    fill,
    rule: (from, to, colour) => fill([sharpRule(from, to, scale)], colour),
    text(text, [x, y], { size, anchor = 0, angle = 0, bold }, colour = INK) {
      inColour(colour, () => {
        context.font = `${bold ? 600 : 400} ${size}px "Source Sans 3", sans-serif`;
        context.translate(x, y);
        context.rotate((-angle * Math.PI) / 180);
        context.fillText(text, -anchor * context.measureText(text).width, BASELINE_DROP * size);
      });
    },
    map(image, area, paint) {
      const [left, top, width, height] = [area.left, area.top, area.width, area.height].map(
        (length) => Math.round(length * scale),
      );
      const picture = new ImageData(width, height);
      const colours = { ...paint, noValueColour: shown(paint.noValueColour) };
      workspace.scope(() => {
        const pixels = workspace.allocate(Uint32Array, width * height);
        const box = { left: 0, top: 0, width, height };
        paintMap(workspace, { pixels, width, height }, box, image, colours);
        new Uint32Array(picture.data.buffer).set(workspace.view(pixels));
      });
      context.putImageData(picture, left, top);
    },
  };
}
