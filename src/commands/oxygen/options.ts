import { option, words } from "../../core/message.js";
import { FREQUENCY, parseNumber, parseQuantity } from "../../core/units.js";
import { SMOOTHING_METHODS } from "../../lifetime/smoothing/settings.js";
import {
  choiceOption,
  fileOption,
  numberOrFileOption,
  textOption,
  type OptionValues,
} from "../options.js";
import { READING_OPTIONS } from "../reading-options.js";
import { listOf, parseNames, parseRegionNames, parseSeconds, parseWholeNumber } from "../values.js";
import {
  CALIBRATION_OPTIONS,
  CORRECTION_OPTIONS,
  DECAY_OPTIONS,
  EVERYDAY,
  GEOMETRY_OPTIONS,
  INSTRUMENT_OPTIONS,
} from "./acquisition-options.js";
import { parseGroups, parseLifetimeRange, parseOxygenRange } from "./option-values.js";
import { POINT_OPTIONS, TEMPERATURE_OPTIONS } from "./point-options.js";

const REGIONS = "Regions";
const SMOOTHING = "Smoothing";
const FIGURE = "Figure";

const FREQUENCY_OPTIONS = {
  frequency: textOption(
    {
      flag: "frequency",
      label: "Frequency",
      help: "The modulation frequency, such as 1600Hz. A phase stack needs it.",
      example: "1600Hz",
      group: EVERYDAY,
      placeholder: "FREQUENCY",
      sets: ["frequencyHz"],
    },
    (text) => parseQuantity(text, FREQUENCY),
  ),
};

const PROBE_OPTIONS = {
  tau0: textOption(
    {
      flag: "tau0",
      label: "Lifetime without oxygen, τ0",
      help: "The probe's lifetime without oxygen, such as 637us.",
      example: "637us",
      group: EVERYDAY,
      placeholder: "TIME",
      sets: ["tau0Seconds", "probe.tau0Seconds"],
    },
    parseSeconds,
  ),
  kq: textOption(
    {
      flag: "kq",
      label: "Quenching constant, kq (1/(mmHg s))",
      help: "The probe's quenching constant in 1/(mmHg s), such as 381.",
      example: "381",
      group: EVERYDAY,
      placeholder: "N",
      sets: ["probe.kq"],
    },
    parseNumber,
  ),
  probe: fileOption({
    flag: "probe",
    label: "Probe file",
    help: words`A probe's calibration file, in place of ${option("tau0")} and ${option("kq")}.`,
    group: EVERYDAY,
  }),
};

const EVERYDAY_OPTIONS = {
  dark: numberOrFileOption({
    flag: "dark",
    label: "Dark level or frame",
    help: "The camera's offset, as a number or as dark frames.",
    group: EVERYDAY,
    placeholder: "N|FILE",
  }),
  regions: fileOption({
    flag: "regions",
    label: "Regions",
    help: "A label image or ImageJ ROIs, to report statistics for.",
    group: EVERYDAY,
  }),
  mask: fileOption({
    flag: "mask",
    label: "Mask",
    help: "The pixels to use: an image that is 0 elsewhere, or ImageJ ROIs.",
    group: EVERYDAY,
  }),
  method: choiceOption(
    {
      flag: "method",
      label: "Method",
      help: "How neighbouring pixels are pooled.",
      group: EVERYDAY,
      default: "edge",
    },
    SMOOTHING_METHODS,
  ),
};

const REGION_OPTIONS = {
  regionNames: textOption(
    {
      flag: "region-names",
      label: "Names of labels",
      help: "Names for a label image's numbers, such as 1=artery,2=vein.",
      example: "1=artery,2=vein",
      group: REGIONS,
      placeholder: "NAMES",
      sets: ["names"],
    },
    parseRegionNames,
  ),
  groups: textOption(
    {
      flag: "groups",
      label: "Groups of regions",
      help: "Regions to pool, such as upper=A1,A2,lower=A3,A4.",
      example: "upper=A1,A2,lower=A3,A4",
      group: REGIONS,
      placeholder: "GROUPS",
    },
    parseGroups,
  ),
};

const VESSEL_OPTIONS = {
  arteries: textOption(
    {
      flag: "arteries",
      label: "Arteries",
      help: "The arteries of the arteriovenous difference. Without it, names that start with arter.",
      group: REGIONS,
      placeholder: "NAMES",
      sets: ["arteriovenous", "arteriovenous.arteries"],
    },
    parseNames,
  ),
  veins: textOption(
    {
      flag: "veins",
      label: "Veins",
      help: "Its veins. Without it, names that start with vein, venu or veno.",
      group: REGIONS,
      placeholder: "NAMES",
      sets: ["arteriovenous.veins"],
    },
    parseNames,
  ),
};

const SMOOTHING_OPTIONS = {
  strength: textOption(
    {
      flag: "strength",
      label: "Strength",
      help: "Scales the automatic smoothing of edge.",
      group: SMOOTHING,
      placeholder: "X",
      default: "1",
    },
    parseNumber,
  ),
  beta: textOption(
    {
      flag: "beta",
      label: "Weight, β",
      help: "The regularisation weight of the rls methods.",
      group: SMOOTHING,
      placeholder: "X",
      default: "5",
    },
    parseNumber,
  ),
  window: textOption(
    {
      flag: "window",
      label: "Window (pixels)",
      help: words`The side of the rls window. Without it, 13, and more for a larger ${option("beta")}.`,
      group: SMOOTHING,
      placeholder: "N",
    },
    parseWholeNumber,
  ),
  weights: textOption(
    {
      flag: "weights",
      label: "Weights l, p, q",
      help: "The centre, side and corner weights of the rls methods' 3×3 mean.",
      group: SMOOTHING,
      placeholder: "L,P,Q",
      default: "0.25,0.125,0.0625",
    },
    listOf(parseNumber, 3),
  ),
};

function figureOptions(example: string, parseRange: typeof parseOxygenRange) {
  return {
    colourRange: textOption(
      {
        flag: "colour-range",
        label: "Colour range",
        help: `The ends of the colour bar, such as ${example}. Without it, from the data.`,
        example,
        group: FIGURE,
        placeholder: "LOW,HIGH",
      },
      parseRange,
    ),
    colourMap: choiceOption(
      {
        flag: "colour-map",
        label: "Colour map",
        help: "The map's colours.",
        group: FIGURE,
        default: "viridis",
      },
      ["viridis", "magma", "inferno", "cividis", "grey"],
    ),
  };
}

const FURTHER_OPTIONS = {
  ...SMOOTHING_OPTIONS,
  ...CORRECTION_OPTIONS,
  ...DECAY_OPTIONS,
  ...POINT_OPTIONS,
  ...GEOMETRY_OPTIONS,
  ...READING_OPTIONS,
};

export const OXYGEN_OPTIONS = {
  ...FREQUENCY_OPTIONS,
  ...CALIBRATION_OPTIONS,
  ...PROBE_OPTIONS,
  ...TEMPERATURE_OPTIONS,
  ...EVERYDAY_OPTIONS,
  ...INSTRUMENT_OPTIONS,
  ...REGION_OPTIONS,
  ...VESSEL_OPTIONS,
  ...FURTHER_OPTIONS,
  ...figureOptions("0,80 (mmHg)", parseOxygenRange),
};

export const LIFETIME_OPTIONS = {
  ...FREQUENCY_OPTIONS,
  ...CALIBRATION_OPTIONS,
  ...EVERYDAY_OPTIONS,
  ...INSTRUMENT_OPTIONS,
  ...REGION_OPTIONS,
  ...FURTHER_OPTIONS,
  ...figureOptions("1ns,4ns", parseLifetimeRange),
};

/** The parsed settings of either command. */
export type OxygenValues = OptionValues<typeof OXYGEN_OPTIONS>;
