import { concerning } from "../../core/errors.js";
import { holdsCurves } from "../../io/counters/open.js";
import type { Open } from "../open.js";
import { isCounterName } from "../reading-options.js";
import { isDecayTable } from "./input-kind.js";
import type { OxygenValues } from "./options.js";

/** Whether an input is a table or a photon counter's curves, which give no map. */
export async function holdsPointDecays(path: string, { channel }: OxygenValues, open: Open) {
  if (!isCounterName(path)) return isDecayTable(path);
  const sources = await open(path);
  return concerning(path, () => holdsCurves(sources, channel));
}
