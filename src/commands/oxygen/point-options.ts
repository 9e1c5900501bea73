// The rows for a probe's conditions, and for point measurements.
import { option, words } from "../../core/message.js";
import { parseNumber, toCelsius } from "../../core/units.js";
import { fileOption, textOption } from "../options.js";
import { malformedValue, parseSeconds, parseWholeNumber } from "../values.js";
import { DECAY_OPTIONS, EVERYDAY } from "./acquisition-options.js";
import { readsDecays } from "./input-kind.js";

const POINTS = "Point measurements";

function parseCelsius(text: string): number {
  const [, digits, unit] = /^\s*([+−-]?[\d.,]+)(.*)$/s.exec(text) ?? [];
  const celsius = digits === undefined ? NaN : toCelsius(parseNumber(digits), unit);
  if (Number.isNaN(celsius)) throw malformedValue(text, "a temperature with its unit", "37C");
  return celsius;
}

function parseCount(text: string): number {
  const count = parseWholeNumber(text);
  if (count > 0) return count;
  throw malformedValue(text, "a count above 0", "10");
}

export const TEMPERATURE_OPTIONS = {
  temperature: textOption(
    {
      flag: "temperature",
      label: "Temperature",
      help: "The subject's temperature, such as 37C, for a probe that was calibrated at several.",
      example: "37C",
      group: EVERYDAY,
      placeholder: "TEMPERATURE",
      sets: ["temperatureCelsius"],
      appliesTo: ({ settings }) => "probe" in settings,
    },
    parseCelsius,
  ),
};

export const POINT_OPTIONS = {
  fitAfterPulse: textOption(
    {
      flag: "fit-after-pulse",
      label: "Fit from after the pulse",
      help: words`Like ${option("fitFrom")}, but counted from the pulse's end, as in a probe file.`,
      group: DECAY_OPTIONS.fitFrom.group,
      placeholder: "TIME",
      sets: ["decay.fitAfterPulseSeconds"],
      appliesTo: readsDecays,
    },
    parseSeconds,
  ),
  sumPoints: textOption(
    {
      flag: "sum-points",
      label: "Points to sum",
      help: "Sum each N successive point decays, or points of a series.",
      group: POINTS,
      placeholder: "N",
      appliesTo: ({ settings }) => !("en-face" in settings),
    },
    parseCount,
  ),
  points: fileOption({
    flag: "points",
    label: "Points' positions",
    help: "A table of each point decay's name, x and y. Repeats of one name are summed.",
    group: POINTS,
    appliesTo: readsDecays,
  }),
  survey: fileOption({
    flag: "survey",
    label: "Survey image",
    help: words`An image on which the results are drawn, at the positions of ${option("points")}.`,
    group: POINTS,
    placeholder: "IMAGE",
    appliesTo: (job) => readsDecays(job) && "points" in job.settings,
  }),
};
