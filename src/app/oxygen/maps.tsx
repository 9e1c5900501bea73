import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { PixelPoint } from "../../core/images.js";
import { clamp } from "../../core/numbers.js";
import { formatNumber } from "../../figures/format.js";
import { freshness } from "../controls/activity.js";
import { Select } from "../controls/choice.js";
import { IconButton } from "../controls/icon.js";
import type { Activity } from "../tasks/use-task.js";
import { useStudio } from "../studio.js";
import { WHOLE_MAP, zoomed, type Viewport } from "../views/camera.js";
import { MapView, ZOOM_STEP, type MapGestures } from "../views/map-view.js";
import type { OxygenView, PaintedMap } from "../worker/oxygen.js";
import { Colours } from "./colours.js";
import { Outlines, useDrawing, type Tool } from "./drawing.js";
import type { Looking } from "./looking.js";
import { LAYERS, shownAs } from "./units.js";

const TOOLS: Record<Tool, string> = {
  point: "Inspect a pixel, pan, or move the selected region",
  rectangle: "Draw a rectangle",
  oval: "Draw an oval",
  polygon: "Draw freehand",
};

interface MapsProps extends Looking {
  view: OxygenView;
  activity: Activity;
  /** The end of the toolbar. */
  actions: ComponentChildren;
  /** Lies over the maps. */
  children: ComponentChildren;
}

/** From the result itself, so that a map is never taken for that of other settings. */
function captionOf({ smoothing: { method, beta, strength } }: PaintedMap): string {
  if (beta !== undefined) return `${method}, β ${beta}`;
  return strength === undefined ? `${method}, unsmoothed` : `${method}, strength ${strength}`;
}

function useMapGestures({ view: { geometry }, look, setLook }: MapsProps, tool: Tool) {
  const { project, change } = useStudio();
  const { drawn } = project.oxygen;
  const drawing = useDrawing(geometry, (region) => setLook({ region }));
  // Only the selected region takes a press inside it. The others take one on their edge or name.
  const regionAt = (target: Element) =>
    drawn.find(({ name }) => name === (target as SVGElement).dataset.region);
  const selected = drawn.find(({ name }) => name === look.region);
  const { column, row } = look.pixel ?? { column: geometry.width >> 1, row: geometry.height >> 1 };
  const pixelAt = ([x, y]: PixelPoint) => ({
    column: clamp(Math.floor(x), 0, geometry.width - 1),
    row: clamp(Math.floor(y), 0, geometry.height - 1),
  });
  const gestures: MapGestures = {
    onDrag(from, target) {
      if (tool !== "point") return drawing.draw(tool, from);
      return selected && regionAt(target) === selected ? drawing.carry(selected, from) : undefined;
    },
    onClick: (point, target) =>
      setLook({
        pixel: pixelAt(point),
        ...(drawn.length > 0 && { region: regionAt(target)?.name }),
      }),
    onArrow: (step) =>
      selected
        ? drawing.nudge(selected, step)
        : setLook({ pixel: pixelAt([column + step[0], row + step[1]]) }),
    onKey(key) {
      if (key === "Escape") setLook({ region: undefined });
      if (key === "Enter" && tool !== "point") drawing.placeAround(tool, [column, row]);
      if (selected && (key === "Delete" || key === "Backspace"))
        change("oxygen", () => ({ drawn: drawn.filter((roi) => roi !== selected) }));
    },
  };
  return { gestures, shapes: drawing.shapes, pixelAt };
}

/** The toolbar, one map or two that move together, and their colour bar. */
export function MapsPanel(props: MapsProps) {
  const { view, look, setLook } = props;
  const [tool, setTool] = useState<Tool>("point");
  const [camera, setCamera] = useState(WHOLE_MAP);
  const [hover, setHover] = useState<PixelPoint>();
  const { gestures, shapes, pixelAt } = useMapGestures(props, tool);
  const shown = shownAs(view.layer, look.units, view.field);
  const isDrawn = shapes.some(({ name }) => name === look.region);
  const takeUp = (next: Tool) => {
    // A region is selected as it is drawn, and the first drag to pan must not move it.
    if (isDrawn && next !== tool) setLook({ region: undefined });
    setTool(next);
  };
  const overlay = (projection: Viewport) => (
    <>
      <Outlines shapes={shapes} selected={look.region} projection={projection} />
      {look.pixel && (
        <g
          class="shape"
          transform={`translate(${projection.toScreen([look.pixel.column + 0.5, look.pixel.row + 0.5]).join()})`}
        >
          {["halo", ""].map((part) => (
            <path class={part} d="M-11 0h7M4 0h7M0-11v7M0 4v7" />
          ))}
        </g>
      )}
    </>
  );
  const readout = ({ image }: PaintedMap, { column, row }: ReturnType<typeof pixelAt>) =>
    ` · (${column}, ${row}): ${formatNumber(shown.unitFactor * image.data[row * image.width + column])} ${shown.unit}`;
  return (
    <>
      <div class="toolbar">
        <Select
          label="Map"
          value={view.layer}
          choices={view.layers.map((layer) => [layer, LAYERS[layer].name])}
          onChange={(layer) => setLook({ layer })}
        />
        <div class="tools" role="group" aria-label="Tools">
          {(Object.keys(TOOLS) as Tool[]).map((each) => (
            <IconButton
              icon={each}
              label={TOOLS[each]}
              isPressed={each === tool}
              onClick={() => takeUp(each)}
            />
          ))}
        </div>
        <div class="tools" role="group" aria-label="Zoom">
          <IconButton
            icon="minus"
            label="Zoom out"
            onClick={() => setCamera(zoomed(camera, 1 / ZOOM_STEP))}
          />
          <IconButton
            icon="plus"
            label="Zoom in"
            onClick={() => setCamera(zoomed(camera, ZOOM_STEP))}
          />
          <IconButton icon="fit" label="Show the whole map" onClick={() => setCamera(WHOLE_MAP)} />
        </div>
        {props.actions}
      </div>
      <div class="scene">
        <div class="maps" data-tool={tool} {...freshness(props.activity)}>
          {view.maps.map((map) => (
            <MapView
              label={`Map of ${shown.label}`}
              caption={captionOf(map) + (hover ? readout(map, pixelAt(hover)) : "")}
              pictures={
                view.region && shapes.length === 0 ? [map.picture, view.region.veil] : [map.picture]
              }
              axes={view.axes}
              {...{ camera, overlay, ...gestures }}
              onCamera={setCamera}
              onHover={setHover}
            />
          ))}
        </div>
        {props.children}
      </div>
      <Colours
        layer={view.layer}
        colourMap={view.colourMap}
        range={view.range}
        typical={view.field}
        {...{ look, setLook }}
      />
    </>
  );
}
