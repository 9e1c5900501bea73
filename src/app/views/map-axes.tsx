import { ticks } from "d3-array";
import type { MapAxis } from "../../figures/figure.js";
import { formatNumber } from "../../figures/format.js";
import type { Viewport } from "./camera.js";

const TICK_SPACING = 70;
const UNLABELLED: MapAxis = { label: "" };

function ticksAlong(
  { toMap, toScreen, frame }: Viewport,
  axis: number,
  { origin = 0, spacing = 1 }: MapAxis,
) {
  const [from, to] = [toMap([0, 0]), toMap([frame.width, frame.height])].map(
    (corner) => origin + (corner[axis] - 0.5) * spacing,
  );
  const count = Math.max(2, (axis === 0 ? frame.width : frame.height) / TICK_SPACING);
  return ticks(from, to, count).map((value) => {
    const pixel = (value - origin) / spacing + 0.5;
    return { text: formatNumber(value, 6), at: toScreen([pixel, pixel])[axis] };
  });
}

/** Ticks and labels below and to the left of a map's frame. */
export function MapAxes({
  projection,
  x = UNLABELLED,
  y = UNLABELLED,
}: {
  projection: Viewport;
  x?: MapAxis;
  y?: MapAxis;
}) {
  const { width, height } = projection.frame;
  return (
    <svg class="axes" width={width} height={height} aria-hidden="true">
      {ticksAlong(projection, 0, x).map(({ text, at }) => (
        <g transform={`translate(${at} ${height})`}>
          <path d="M0 0v4" />
          <text y="16" text-anchor="middle">
            {text}
          </text>
        </g>
      ))}
      {ticksAlong(projection, 1, y).map(({ text, at }) => (
        <g transform={`translate(0 ${at})`}>
          <path d="M0 0h-4" />
          <text x="-7" y="4" text-anchor="end">
            {text}
          </text>
        </g>
      ))}
      <text x={width / 2} y={height + 31} text-anchor="middle">
        {x.label}
      </text>
      <text transform={`translate(-35 ${height / 2}) rotate(-90)`} text-anchor="middle">
        {y.label}
      </text>
    </svg>
  );
}
