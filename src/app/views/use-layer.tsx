import { useState } from "preact/hooks";
import { QUANTITIES } from "../../jobs/dot/image-figures.js";
import { Segments } from "../controls/choice.js";
import type { MediumLayer } from "./slice.js";
import type { MediumView } from "../worker/medium.js";

/** The control that chooses a medium's map, with the map that is chosen. */
export function useLayer(medium: MediumView | undefined) {
  const [chosen, choose] = useState<MediumLayer>("mua");
  const choices: [MediumLayer, string][] = [
    ["mua", QUANTITIES.mua.symbol],
    ["musp", QUANTITIES.musp.symbol],
  ];
  if (medium?.sensitivity) choices.push(["sensitivity", "Sensitivity"]);
  if (medium?.muaLimit) choices.push(["muaLimit", `${QUANTITIES.mua.symbol} limit`]);
  if (medium?.muspLimit) choices.push(["muspLimit", `${QUANTITIES.musp.symbol} limit`]);
  const layer = medium?.[chosen] ? chosen : "mua";
  return {
    layer,
    control: medium && <Segments label="Map" value={layer} choices={choices} onChange={choose} />,
  };
}
