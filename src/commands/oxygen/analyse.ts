import { LumitauError } from "../../core/errors.js";
import { openArrays } from "../../io/open-arrays.js";
import type { OutputFile } from "../../reports/output-file.js";
import type { JobContext, JobResult } from "../command.js";
import type { Open } from "../open.js";
import { openAcquisition } from "./open-acquisition.js";
import { isDecayTable, mayStateTiming } from "./input-kind.js";
import type { OXYGEN_OPTIONS, OxygenValues } from "./options.js";
import { resultFiles } from "./outputs.js";
import { holdsPointDecays } from "./point-input.js";
import { estimatePoints } from "./points.js";
import type { Quantity } from "../../reports/oxygen/quantity.js";
import { checkSettings } from "./settings.js";

/** Where neither a flag nor the name tells, as of a folder, the content may. */
async function statesTiming(path: string, values: OxygenValues, open: Open): Promise<boolean> {
  const isTyped = (values.frequency ?? values.binWidth ?? values.gateTimes) !== undefined;
  if (isTyped || isDecayTable(path) || mayStateTiming(path)) return false;
  try {
    const { arrays } = await openArrays(await open(path));
    return arrays.some(({ timing }) => timing);
  } catch (error) {
    if (error instanceof LumitauError) return false;
    throw error;
  }
}

/** The work of `oxygen` and `lifetime` on one input. */
export async function* analyseInput(
  quantity: Quantity,
  context: JobContext<typeof OXYGEN_OPTIONS>,
): AsyncGenerator<OutputFile, JobResult> {
  const { inputs, values, open, run } = context;
  checkSettings(quantity, inputs[0], values, await statesTiming(inputs[0], values, open));
  if (await holdsPointDecays(inputs[0], values, open)) {
    const { analyseDecayTable } = await import("./decay-table.js");
    return yield* analyseDecayTable(quantity, context);
  }
  const acquisition = await openAcquisition(inputs[0], values, open, run);
  return yield* resultFiles(acquisition, estimatePoints(acquisition, run));
}
