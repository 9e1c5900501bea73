import { useState } from "preact/hooks";
import { COEFFICIENT_LOOKS } from "../../reports/dot/image-figures.js";
import { Segments } from "../controls/choice.js";
import type { MediumLayer } from "./slice.js";
import type { MediumView } from "../worker/medium.js";

/** The control that chooses a medium's map, with the map that is chosen. */
export function useLayer(medium: MediumView | undefined) {
  const [layer, choose] = useState<MediumLayer>("mua");
  const choices: [MediumLayer, string][] = [
    ["mua", COEFFICIENT_LOOKS.mua.symbol],
    ["musp", COEFFICIENT_LOOKS.musp.symbol],
  ];
  return {
    layer,
    control: medium && <Segments label="Map" value={layer} choices={choices} onChange={choose} />,
  };
}
