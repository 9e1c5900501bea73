// A 2D map, or three linked slices of a volume.
import { useState } from "preact/hooks";
import type { Volume } from "../../core/images.js";
import type { Range } from "../../figures/figure.js";
import { formatNumber } from "../../figures/format.js";
import { spreadOf } from "../../figures/statistics.js";
import { printed, type MapGeometry } from "../../jobs/dot/geometry.js";
import { labelOf, QUANTITIES } from "../../jobs/dot/image-figures.js";
import {
  limitsRange,
  positionOf,
  sampleAt,
  surveyMap,
  type Survey,
} from "../../jobs/dot/slices.js";
import type { MediumView } from "../worker/medium.js";
import { ColourBar } from "./colour-bar.js";
import { useAwaited, useSize, type Size } from "./hooks.js";
import { MAP_MARGINS } from "./map-view.js";
import { Slice, type MediumLayer, type VolumeViewProps } from "./slice.js";

const COEFFICIENT_OF = { mua: "mua", musp: "musp", muaLimit: "mua", muspLimit: "musp" } as const;

/** A flat map has no most changed sample, so it is cut through its middle. */
async function survey(volume: Volume): Promise<Survey> {
  const found = await surveyMap(volume, (await spreadOf(volume.data)).median);
  const middle = [volume.width, volume.height, volume.depth].map((count) => count >> 1);
  return found.minimum < found.maximum ? found : { ...found, focus: middle };
}

/** Detection limits open where their coefficient does. */
async function surveyLayer(medium: MediumView, layer: MediumLayer): Promise<Survey> {
  const volume = medium[layer] ?? medium.mua;
  if (layer !== "muaLimit" && layer !== "muspLimit") return survey(volume);
  const coefficient = medium[COEFFICIENT_OF[layer]];
  const { median } = await spreadOf(coefficient.data);
  return { ...(await survey(coefficient)), range: await limitsRange(volume, median) };
}

/** Columns and rows in which the three slices have one scale. */
function tracksOf([x, y, z]: readonly number[], room: Size) {
  const { left, right, top, bottom } = MAP_MARGINS;
  const [across, down] = [left + right, top + bottom];
  const scale = Math.min((room.width - 2 * across) / (x + y), (room.height - 2 * down) / (y + z));
  const tracks = (counts: number[], margin: number) =>
    counts.map((count) => `${count * scale + margin}px`).join(" ");
  return { gridTemplateColumns: tracks([x, y], across), gridTemplateRows: tracks([y, z], down) };
}

function lookOf(layer: MediumLayer, { units }: MapGeometry) {
  if (layer === "sensitivity") return { label: "Sensitivity", colourMap: "cividis" as const };
  const name = COEFFICIENT_OF[layer];
  const label = labelOf(name, units);
  if (name !== layer)
    return { label: `Detectable change in ${label}`, colourMap: "cividis" as const };
  return { label, colourMap: QUANTITIES[name].colourMap };
}

export function VolumeView(props: VolumeViewProps) {
  const { medium, layer, isOutline } = props;
  const { geometry } = medium;
  const { shape } = geometry.grid;
  const volume = medium[layer] ?? medium.mua;
  const [ranges, setRanges] = useState<Partial<Record<MediumLayer, Range>>>({});
  const [room, size] = useSize();
  const found = useAwaited(() => surveyLayer(medium, layer), [volume]);

  const focus = shape.map((count, axis) =>
    Math.min((props.focus ?? found?.focus)?.[axis] ?? 0, count - 1),
  );
  const range = (isOutline ? undefined : ranges[layer]) ?? found?.range;
  const look = isOutline
    ? { label: "The domain", colourMap: "grey" as const }
    : lookOf(layer, geometry);
  const value = sampleAt(volume, focus);
  const place = positionOf(geometry, focus).map((at) => formatNumber(at));
  const isSolid = shape.length === 3;
  return (
    <div class={isOutline ? "volume outline" : "volume"}>
      <div
        ref={room}
        class={isSolid ? "slices three" : "slices"}
        style={isSolid ? tracksOf(shape, size) : {}}
      >
        {range &&
          (isSolid ? [2, 1, 0] : [2]).map((normal) => (
            <Slice key={normal} {...props} {...look} {...{ volume, focus, normal, range }} />
          ))}
        {range && !isOutline && (
          <p class="readout">
            <span>
              {look.label} at ({place.join(", ")}) {printed(geometry.units.length)}
            </span>
            <b>{formatNumber(value)}</b>
            {medium.sensitivity && isSolid && (
              <small>Outside the dashed line, the data say next to nothing.</small>
            )}
          </p>
        )}
      </div>
      {range && !isOutline && (
        <ColourBar
          {...look}
          range={range}
          isAutomatic={!ranges[layer]}
          onRange={(chosen) => setRanges({ ...ranges, [layer]: chosen })}
        />
      )}
    </div>
  );
}
