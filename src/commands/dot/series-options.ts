import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { switchOption, textOption, type TypedJob, type OptionValues } from "../options.js";
import { parseSeconds } from "../values.js";
import { parseCoefficients, parseFrameRange } from "./values.js";

const group = "Time courses";

const asksForSeries = ({ settings }: TypedJob) => "series" in settings;

export const SERIES_OPTIONS = {
  series: switchOption({
    flag: "series",
    label: "Time course",
    help: "Follow the change of μa through a SNIRF file's acquisitions, or a numbered set of files.",
    group,
    // A single table is one acquisition.
    appliesTo: ({ input }) => !/\.(asc|csv|tsv|txt|dat|xls[xm])$/i.test(input),
  }),
  baseline: textOption(
    {
      flag: "baseline",
      label: "Baseline",
      help: "The acquisitions that changes are measured from, such as 1:10. By default, the first tenth.",
      example: "1:10",
      group,
      placeholder: "FIRST:LAST",
      appliesTo: asksForSeries,
    },
    parseFrameRange,
  ),
  baselineMedium: textOption(
    {
      flag: "baseline-medium",
      label: "Baseline's medium",
      help: "The baseline's μa and μs′, per mm or the setup's unit. By default they are fitted, or with no response assumed.",
      example: "0.015,1.1",
      group,
      placeholder: "MUA,MUSP",
      appliesTo: asksForSeries,
    },
    parseCoefficients,
  ),
  intervalSeconds: textOption(
    {
      flag: "interval",
      label: "Interval",
      help: "The time from one acquisition to the next. By default, a SNIRF file's own.",
      example: "500ms",
      group,
      placeholder: "TIME",
      appliesTo: asksForSeries,
    },
    parseSeconds,
  ),
};

/** Without `--series`, these would be ignored. */
export function refuseSeriesOptions(values: OptionValues<typeof SERIES_OPTIONS>): void {
  const name = (["baseline", "baselineMedium", "intervalSeconds"] as const).find(
    (each) => values[each] !== undefined,
  );
  if (name)
    throw new LumitauError("invalid-option", words`${option(name)} needs ${option("series")}.`);
}
