// A 2D map, or three linked slices of a volume.
import { useState } from "preact/hooks";
import type { Size } from "../../core/images.js";
import type { Range } from "../../figures/figure.js";
import { formatNumber } from "../../figures/format.js";
import { spreadOf } from "../../figures/statistics.js";
import { printed, type MapGeometry } from "../../reports/dot/geometry.js";
import { coefficientLabel, COEFFICIENT_LOOKS } from "../../reports/dot/image-figures.js";
import type { ShownMap } from "../../reports/dot/slice-figures.js";
import { samplePosition, sampleAt, surveyMap } from "../../reports/dot/slices.js";
import type { MediumView } from "../worker/medium.js";
import { ColourBar } from "./colour-bar.js";
import { useAwaited, useSize } from "./hooks.js";
import { MAP_MARGINS } from "./map-view.js";
import { Slice, type MediumLayer, type SliceHandling } from "./slice.js";

/** Columns and rows in which the three slices have one scale. */
function tracksOf([x, y, z]: readonly number[], room: Size) {
  const { left, right, top, bottom } = MAP_MARGINS;
  const [across, down] = [left + right, top + bottom];
  const scale = Math.min((room.width - 2 * across) / (x + y), (room.height - 2 * down) / (y + z));
  const tracks = (counts: number[], margin: number) =>
    counts.map((count) => `${count * scale + margin}px`).join(" ");
  return { gridTemplateColumns: tracks([x, y], across), gridTemplateRows: tracks([y, z], down) };
}

interface MapSlicesProps extends SliceHandling {
  map: ShownMap;
  geometry: MapGeometry;
}

export function MapSlices({ map: { name, volume, look }, ...props }: MapSlicesProps) {
  const { geometry, isOutline } = props;
  const { shape } = geometry.grid;
  const [ranges, setRanges] = useState<Partial<Record<string, Range>>>({});
  const [room, size] = useSize();
  const focus = shape.map((count, axis) =>
    Math.min((props.focus ?? look.through)?.[axis] ?? 0, count - 1),
  );
  const range = (isOutline ? undefined : ranges[name]) ?? look.range;
  const value = sampleAt(volume, focus);
  const place = samplePosition(geometry, focus).map((at) => formatNumber(at));
  const isSolid = shape.length === 3;
  return (
    <div class={isOutline ? "volume outline" : "volume"}>
      <div
        ref={room}
        class={isSolid ? "slices three" : "slices"}
        style={isSolid ? tracksOf(shape, size) : {}}
      >
        {(isSolid ? [2, 1, 0] : [2]).map((normal) => (
          <Slice key={normal} {...props} {...{ volume, focus, normal }} look={{ ...look, range }} />
        ))}
        {!isOutline && (
          <p class="readout">
            <span>
              {look.label} at ({place.join(", ")}) {printed(geometry.units.length)}
            </span>
            <b>{formatNumber(value)}</b>
            {look.sensitivity && isSolid && (
              <small>Outside the dashed line, the data say next to nothing.</small>
            )}
          </p>
        )}
      </div>
      {!isOutline && (
        <ColourBar
          {...look}
          range={range}
          isAutomatic={!ranges[name]}
          onRange={(chosen) => setRanges({ ...ranges, [name]: chosen })}
        />
      )}
    </div>
  );
}

/** A medium that no command has drawn: a setup's, or an image on its way. */
async function mapOf(medium: MediumView, name: MediumLayer, isOutline = false): Promise<ShownMap> {
  const volume = medium[name];
  const { title, symbol, colourMap } = COEFFICIENT_LOOKS[name];
  const { minimum, maximum, range, focus } = await surveyMap(
    volume,
    (await spreadOf(volume.data)).median,
  );
  // A flat map has no most changed sample, so it is cut through its middle.
  const middle = [volume.width, volume.height, volume.depth].map((count) => count >> 1);
  const colours = isOutline
    ? { label: "The domain", colourMap: "grey" as const }
    : { label: coefficientLabel(name, medium.geometry.units), colourMap };
  const through = minimum < maximum ? focus : middle;
  return { name, symbol, volume, look: { title, range, through, ...colours } };
}

export function VolumeView({
  medium,
  layer,
  ...props
}: SliceHandling & { medium: MediumView; layer: MediumLayer }) {
  const shown = useAwaited(
    async () => ({ geometry: medium.geometry, map: await mapOf(medium, layer, props.isOutline) }),
    [medium[layer], props.isOutline],
  );
  return shown ? <MapSlices {...props} {...shown} /> : null;
}
