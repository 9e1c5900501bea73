import type { JobContext, JobResult, OutputFile } from "../command.js";
import { openAcquisition } from "./acquisition.js";
import { holdsPointDecays } from "./point-input.js";
import type { OXYGEN_OPTIONS } from "./options.js";
import { resultFiles } from "./outputs.js";
import { estimatePoints } from "./points.js";
import type { Quantity } from "./quantity.js";
import { checkSettings } from "./settings.js";

/** The work of `oxygen` and `lifetime` on one input. */
export async function* analyse(
  quantity: Quantity,
  context: JobContext<typeof OXYGEN_OPTIONS>,
): AsyncGenerator<OutputFile, JobResult> {
  const { inputs, values, open, run } = context;
  checkSettings(quantity, inputs[0], values);
  if (await holdsPointDecays(inputs[0], values, open)) {
    const { analyseDecayTable } = await import("./decay-table.js");
    return yield* analyseDecayTable(quantity, context);
  }
  const acquisition = await openAcquisition(inputs[0], values, open, run);
  return yield* resultFiles(acquisition, estimatePoints(acquisition, run));
}
