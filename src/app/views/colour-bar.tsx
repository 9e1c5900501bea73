import { range as steps } from "d3-array";
import type { ComponentChildren } from "preact";
import { significant } from "../../core/numbers.js";
import { colourAt, type ColourMapName } from "../../figures/colour-maps.js";
import type { Range } from "../../figures/figure.js";
import { NumberInput } from "../controls/text-input.js";

interface ColourBarProps {
  label: string;
  colourMap: ColourMapName;
  range: Range;
  /** From the map's unit to the one shown. */
  unitFactor?: number;
  isAutomatic: boolean;
  /** No range means an automatic one. */
  onRange: (range?: Range) => void;
  children?: ComponentChildren;
}

/** A colour bar whose ends can be typed. One that passes the other takes it along. */
export function ColourBar({
  label,
  colourMap,
  range,
  unitFactor = 1,
  isAutomatic,
  onRange,
  children,
}: ColourBarProps) {
  const colours = steps(0, 256, 15).map((level) => colourAt(colourMap, level));
  const digits = Math.max(
    3,
    2 + Math.ceil(Math.log10(Math.abs(range[1]) / (range[1] - range[0]))) || 0,
  );
  const shown = range.map((end) =>
    isAutomatic ? significant(end * unitFactor, Math.min(digits, 9)) : end * unitFactor,
  );
  const span = shown[1] - shown[0];
  const choose = (low: number, high: number) =>
    low < high && onRange([significant(low / unitFactor, 9), significant(high / unitFactor, 9)]);
  return (
    <div class="colour-bar">
      <div class="scale">
        <span class="name">{label}</span>
        <NumberInput
          label={`Lowest ${label}`}
          value={shown[0]}
          onCommit={(low) => choose(low, low < shown[1] ? shown[1] : low + span)}
        />
        <div class="ramp" style={{ background: `linear-gradient(to right, ${colours.join()})` }} />
        <NumberInput
          label={`Highest ${label}`}
          value={shown[1]}
          onCommit={(high) => choose(high > shown[0] ? shown[0] : high - span, high)}
        />
      </div>
      <div class="row">
        <button
          class="quiet"
          aria-pressed={isAutomatic}
          title="Take the range from the data"
          onClick={() => (isAutomatic ? choose(shown[0], shown[1]) : onRange())}
        >
          Auto
        </button>
        {children}
      </div>
    </div>
  );
}
