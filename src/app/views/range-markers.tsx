import { useState } from "preact/hooks";
import type { Range } from "../../figures/figure.js";
import { formatNumber } from "../../figures/format.js";
import { shareOf, valueAlong } from "../../figures/panels/scale.js";
import type { Placed } from "./draw-panel.js";

/** How near the two ends may come, and how far an arrow key moves one, as a share of the axis. */
const STEP = 0.01;
const ARROWS: Partial<Record<string, number>> = { ArrowLeft: -STEP, ArrowRight: STEP };

/** A part of the x axis, in its units, whose ends can be dragged. */
export interface DraggableRange {
  /** Such as `the fitted range`. Its markers are "Start of …" and "End of …". */
  name: string;
  value: Range;
  /** Called when a marker is let go, with the end that moved: 0 or 1. */
  onChange: (value: Range, end: number) => void;
}

export function RangeMarkers({ range, placed }: { range: DraggableRange; placed: Placed }) {
  const { x, area, fullHeight } = placed;
  const [dragged, setDragged] = useState<{ end: number; share: number }>();
  const resting = range.value.map((value) => Math.min(Math.max(shareOf(x, value) || 0, 0), 1));
  const shares = dragged ? resting.with(dragged.end, dragged.share) : resting;
  const within = (end: number, share: number) =>
    end === 0
      ? Math.max(0, Math.min(share, resting[1] - STEP))
      : Math.min(1, Math.max(share, resting[0] + STEP));
  const commit = (end: number, share: number) => {
    const value = valueAlong(x, within(end, share));
    range.onChange(end === 0 ? [value, range.value[1]] : [range.value[0], value], end);
  };
  return (
    <div
      class="range-markers"
      style={{
        left: `${area.left}px`,
        top: `${area.top}px`,
        width: `${area.width}px`,
        height: `${fullHeight}px`,
      }}
    >
      <i style={{ left: 0, width: `${100 * shares[0]}%` }} />
      <i style={{ right: 0, width: `${100 * (1 - shares[1])}%` }} />
      {shares.map((share, end) => (
        <div
          role="slider"
          tabIndex={0}
          aria-label={`${end === 0 ? "Start" : "End"} of ${range.name}`}
          aria-valuemin={x.range[0]}
          aria-valuemax={x.range[1]}
          aria-valuenow={range.value[end]}
          title={`${x.label}: ${formatNumber(range.value[end])}. Drag to change.`}
          style={{ left: `${100 * share}%` }}
          onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
          onPointerMove={({ currentTarget, pointerId, clientX }) => {
            const box = currentTarget.parentElement?.getBoundingClientRect();
            if (box && currentTarget.hasPointerCapture(pointerId))
              setDragged({ end, share: within(end, (clientX - box.left) / box.width) });
          }}
          onPointerUp={() => dragged && commit(end, dragged.share)}
          onLostPointerCapture={() => setDragged(undefined)}
          onKeyDown={({ key }) => ARROWS[key] && commit(end, share + ARROWS[key])}
        />
      ))}
    </div>
  );
}
