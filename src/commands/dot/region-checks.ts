import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import type { OptionValues } from "../options.js";
import { isFlat } from "./layout.js";
import type { FIT_OPTIONS } from "./options.js";

const COMPANIONS = ["regionNames", "reference", "referenceMedium", "referenceFrames"] as const;
const RIVALS = ["layersMm", "layerScattering", "series"] as const;

/** Refuses the options that a fit would otherwise ignore, with regions or without. */
export function checkRegionValues(values: OptionValues<typeof FIT_OPTIONS>): void {
  const fault = (message: ReturnType<typeof words>) => new LumitauError("invalid-option", message);
  const regions = option("regions");
  if (values.regions === undefined) {
    const companion = COMPANIONS.find((name) => values[name] !== undefined);
    if (companion) throw fault(words`In a fit, ${option(companion)} needs ${regions}.`);
    return;
  }
  if (isFlat(values)) throw fault(words`${regions} needs a setup, whose box its labels cover.`);
  const rival = RIVALS.find((name) => values[name]);
  if (rival) throw fault(words`${regions} and ${option(rival)} cannot be used together. Give one.`);
}
