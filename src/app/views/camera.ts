// Between a map's pixels, where pixel (x, y) covers x to x + 1 and y to y + 1, and the screen's.
import type { Size, PixelPoint } from "../../core/images.js";
import { clamp } from "../../core/numbers.js";

/** The centre is a share of the map's width and height. At a zoom of 1 the whole map fits. */
export interface Camera {
  zoom: number;
  centre: PixelPoint;
}

export const WHOLE_MAP: Camera = { zoom: 1, centre: [0.5, 0.5] };

const LARGEST_ZOOM = 256;

export interface Viewport {
  toScreen: (point: PixelPoint) => PixelPoint;
  toMap: (point: PixelPoint) => PixelPoint;
  /** The part of the room that the map covers. */
  frame: Size & { left: number; top: number };
  /** The camera, moved as little as it takes to leave no gap beside the map. */
  centre: PixelPoint;
  /** The whole map's sides on the screen. */
  sides: PixelPoint;
}

/** `aspect` is a pixel's height over its width. */
export function viewportOf(
  map: Size & { aspect: number; yUp: boolean },
  room: Size,
  camera: Camera,
): Viewport {
  const scale =
    camera.zoom * Math.min(room.width / map.width, room.height / (map.height * map.aspect));
  const [counts, spans] = [
    [map.width, map.height],
    [room.width, room.height],
  ];
  const sides: PixelPoint = [scale * map.width, scale * map.height * map.aspect];
  const both = (along: (axis: number) => number): PixelPoint => [along(0), along(1)];
  const shown = both((axis) => Math.min(sides[axis], spans[axis]));
  const centre = both((axis) => {
    const half = shown[axis] / sides[axis] / 2;
    return clamp(camera.centre[axis], half, 1 - half);
  });
  const upright = (share: number, axis: number) => (axis === 1 && map.yUp ? 1 - share : share);
  return {
    toScreen: (point) =>
      both(
        (axis) =>
          shown[axis] / 2 +
          (upright(point[axis] / counts[axis], axis) - centre[axis]) * sides[axis],
      ),
    toMap: (point) =>
      both(
        (axis) =>
          counts[axis] *
          upright(centre[axis] + (point[axis] - shown[axis] / 2) / sides[axis], axis),
      ),
    frame: {
      left: (room.width - shown[0]) / 2,
      top: (room.height - shown[1]) / 2,
      width: shown[0],
      height: shown[1],
    },
    centre,
    sides,
  };
}

/** Zooms so that what lies `offset` from the centre, in shares of the map, stays in its place. */
export function zoomed(
  { zoom, centre }: Camera,
  factor: number,
  offset: PixelPoint = [0, 0],
): Camera {
  const next = clamp(zoom * factor, 1, LARGEST_ZOOM);
  const pull = 1 - zoom / next;
  return { zoom: next, centre: [centre[0] + pull * offset[0], centre[1] + pull * offset[1]] };
}
