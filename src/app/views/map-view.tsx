import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { PixelPoint } from "../../core/images.js";
import type { MapAxis } from "../../figures/figure.js";
import { viewportOf, WHOLE_MAP, zoomed, type Camera, type Viewport } from "./camera.js";
import { useSize } from "./hooks.js";
import { MapAxes } from "./map-axes.js";
import { Picture } from "./picture.js";

/** A press that moves less than this, in the screen's pixels, is a click. */
const CLICK_SLACK = 4;
const WHEEL_PER_DOUBLING = 300;
export const ZOOM_STEP = 1.5;
const ARROWS: Partial<Record<string, PixelPoint>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const LONG_STEP = 10;
/** Room for the caption and the axes. */
export const MAP_MARGINS = { top: 26, right: 16, bottom: 38, left: 54 };

export interface Drag {
  move(point: PixelPoint): void;
  end?(): void;
}

/** Points are in the map's pixels. */
export interface MapGestures {
  /** Begins a drag at this point, on this element. Without one, the map is panned. */
  onDrag?: (from: PixelPoint, target: Element) => Drag | undefined;
  onClick?: (point: PixelPoint, target: Element) => void;
  onHover?: (point?: PixelPoint) => void;
  onArrow?: (step: PixelPoint) => void;
  onKey?: (key: string) => void;
}

interface MapViewProps extends MapGestures {
  label: string;
  caption?: string;
  /** The first is the map, and the others lie over it. */
  pictures: readonly ImageData[];
  axes: { x?: MapAxis; y?: MapAxis };
  yUp?: boolean;
  /** Without them, it shows the whole map. */
  camera?: Camera;
  onCamera?: (camera: Camera) => void;
  overlay?: (projection: Viewport) => ComponentChildren;
}

function placeOf(event: MouseEvent): PixelPoint {
  const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

function usePanAndZoom(props: MapViewProps, { toMap, centre, sides, frame }: Viewport) {
  const { camera: { zoom } = WHOLE_MAP, onCamera } = props;
  const press = useRef<{
    at: PixelPoint;
    target: Element;
    centre: PixelPoint;
    hasMoved?: boolean;
    drag?: Drag;
  }>(undefined);
  return {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      press.current = { at: placeOf(event), target: event.target as Element, centre };
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent) {
      const [now, held] = [placeOf(event), press.current];
      props.onHover?.(toMap(now));
      if (!held) return;
      const [dx, dy] = [now[0] - held.at[0], now[1] - held.at[1]];
      if (!held.hasMoved && Math.hypot(dx, dy) < CLICK_SLACK) return;
      if (!held.hasMoved) held.drag = props.onDrag?.(toMap(held.at), held.target);
      held.hasMoved = true;
      if (held.drag) return held.drag.move(toMap(now));
      onCamera?.({
        zoom,
        centre: [held.centre[0] - dx / sides[0], held.centre[1] - dy / sides[1]],
      });
    },
    onLostPointerCapture() {
      const held = press.current;
      press.current = undefined;
      if (held && !held.hasMoved) props.onClick?.(toMap(held.at), held.target);
      held?.drag?.end?.();
    },
    onPointerLeave: () => props.onHover?.(),
    onWheel(event: WheelEvent) {
      if (!onCamera) return;
      event.preventDefault();
      const [x, y] = placeOf(event);
      const offset: PixelPoint = [
        (x - frame.width / 2) / sides[0],
        (y - frame.height / 2) / sides[1],
      ];
      onCamera(zoomed({ zoom, centre }, 2 ** (-event.deltaY / WHEEL_PER_DOUBLING), offset));
    },
    onKeyDown(event: KeyboardEvent) {
      const { key, shiftKey, ctrlKey, metaKey } = event;
      const arrow = ARROWS[key];
      if (arrow) {
        event.preventDefault();
        const length = shiftKey ? LONG_STEP : 1;
        props.onArrow?.([length * arrow[0], length * (props.yUp ? -arrow[1] : arrow[1])]);
      } else if (ctrlKey || metaKey) return;
      else if (key === "0") onCamera?.(WHOLE_MAP);
      else if (["+", "=", "-"].includes(key))
        onCamera?.(zoomed({ zoom, centre }, key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP));
      else props.onKey?.(key);
    },
  };
}

/** A map in its true shape, with axes. */
export function MapView(props: MapViewProps) {
  const { label, caption, pictures, axes, yUp = false, camera = WHOLE_MAP, overlay } = props;
  const [room, size] = useSize();
  const { width, height } = pictures[0];
  const aspect = (axes.y?.spacing ?? 1) / (axes.x?.spacing ?? 1);
  const projection = viewportOf({ width, height, aspect, yUp }, size, camera);
  const { frame, sides, toScreen } = projection;
  const [left, top] = toScreen([0, yUp ? height : 0]);
  const inPixels = (box: object) =>
    Object.fromEntries(Object.entries(box).map(([side, length]) => [side, `${length}px`]));
  const style = {
    ...inPixels({ left, top, width: sides[0], height: sides[1] }),
    imageRendering: sides[0] > width ? "pixelated" : "auto",
    scale: yUp ? "1 -1" : "none",
  };
  const gestures = usePanAndZoom(props, projection);
  return (
    <div class="map">
      <div class="room" ref={room} style={inPixels(MAP_MARGINS)}>
        {size.width > 0 && size.height > 0 && (
          <div class="frame" style={inPixels(frame)}>
            {caption && <span class="caption">{caption}</span>}
            <MapAxes projection={projection} {...axes} />
            <div class="surface" role="application" aria-label={label} tabIndex={0} {...gestures}>
              {pictures.map((picture) => (
                <Picture picture={picture} style={style} />
              ))}
              <svg class="overlay" aria-hidden="true">
                {overlay?.(projection)}
              </svg>
            </div>
          </div>
        )}
      </div>
    </div>
  );
}
