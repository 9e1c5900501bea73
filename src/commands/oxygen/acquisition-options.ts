// The rows that say how the frames were taken.
import { option, words } from "../../core/message.js";
import { parseNumber } from "../../core/units.js";
import { choiceOption, fileOption, switchOption, textOption } from "../options.js";
import { listOf, parseSeconds, parseWholeNumber } from "../values.js";
import { readsDecays, readsPhases, readsStack } from "./input-kind.js";
import {
  parseDegrees,
  parseDepthBand,
  parseDuty,
  parseFrameList,
  parseInterval,
  parseMicrometres,
  parsePixelSize,
} from "./option-values.js";

export const EVERYDAY = "Everyday";
const INSTRUMENT = "Instrument";
const CORRECTIONS = "Corrections";
const DECAYS = "Decays";
const GEOMETRY = "Series and geometry";

/** Every phase stack needs the first, or the other two. */
export const CALIBRATION_OPTIONS = {
  phaseOffset: textOption(
    {
      flag: "phase-offset",
      label: "Phase offset (°)",
      help: words`The instrument's phase, which is subtracted; 0 if it is calibrated already. Phase stacks need this or ${option("reference")}.`,
      group: EVERYDAY,
      placeholder: "DEGREES",
      sets: ["phaseOffsetDegrees"],
    },
    parseDegrees,
  ),
  reference: fileOption({
    flag: "reference",
    label: "Reference stack",
    help: "A sample of known lifetime, which calibrates phase and modulation, or stands in for a decay's response.",
    group: EVERYDAY,
    placeholder: "STACK",
    sets: ["reference.stack"],
  }),
  referenceLifetime: textOption(
    {
      flag: "reference-lifetime",
      label: "Reference lifetime",
      help: "That sample's lifetime, such as 100us.",
      example: "100us",
      group: EVERYDAY,
      placeholder: "TIME",
      sets: ["reference.lifetimeSeconds"],
    },
    parseSeconds,
  ),
};

export const INSTRUMENT_OPTIONS = {
  phases: textOption(
    {
      flag: "phases",
      label: "Phases (°)",
      help: "Each frame's phase, such as 0,90,180,270. Without it, equal steps over one period.",
      example: "0,90,180,270",
      group: INSTRUMENT,
      placeholder: "DEGREES",
      sets: ["phasesDegrees"],
    },
    listOf(parseDegrees),
  ),
  delay: textOption(
    {
      flag: "delay",
      label: "Delay between frames",
      help: words`The delay from each frame to the next, such as 74us, in place of ${option("phases")}.`,
      example: "74us",
      group: INSTRUMENT,
      placeholder: "TIME",
      sets: ["delaySeconds"],
    },
    parseSeconds,
  ),
  reverse: switchOption({
    flag: "reverse",
    label: "Phases run the other way",
    help: "The phases run the other way.",
    group: INSTRUMENT,
  }),
  waveform: choiceOption(
    {
      flag: "waveform",
      label: "Waveform",
      help: "sine if the light or the gain is a sine, square if both are square waves, or unknown for error bars that cover any. Three or four frames cannot use auto.",
      appliesTo: readsPhases,
      group: INSTRUMENT,
      default: "auto",
    },
    ["auto", "sine", "square", "unknown"],
  ),
  duty: textOption(
    {
      flag: "duty",
      label: "Duty of square waves",
      help: "The share of the period for which square waves are on: one for both, or the light's and the gain's.",
      group: INSTRUMENT,
      placeholder: "PERCENT",
      default: "50%",
      appliesTo: (job) =>
        readsPhases(job) && job.settings.waveform?.trim().toLowerCase() === "square",
    },
    parseDuty,
  ),
  blank: fileOption({
    flag: "blank",
    label: "Blank stack",
    help: "The subject before the probe was given, which is subtracted.",
    group: INSTRUMENT,
    appliesTo: readsStack,
    placeholder: "STACK",
  }),
  saturation: textOption(
    {
      flag: "saturation",
      label: "Saturation (counts)",
      help: "The counts at which the camera clips. Without it, the largest possible value, or one at which pixels pile up.",
      group: INSTRUMENT,
      placeholder: "N",
    },
    parseNumber,
  ),
};

export const CORRECTION_OPTIONS = {
  fading: choiceOption(
    {
      flag: "fading",
      label: "Correct fading",
      help: "Divide out bleaching and flicker.",
      group: CORRECTIONS,
      default: "auto",
    },
    ["auto", "off"],
  ),
  align: choiceOption(
    {
      flag: "align",
      label: "Correct movement",
      help: "Undo movement between frames where the data show it clearly.",
      group: CORRECTIONS,
      default: "auto",
    },
    ["auto", "off"],
  ),
  skipFrames: textOption(
    {
      flag: "skip-frames",
      label: "Frames to leave out",
      help: "Frames to leave out, counted from 1, such as 1,241-256.",
      example: "1,241-256",
      group: CORRECTIONS,
      placeholder: "LIST",
    },
    parseFrameList,
  ),
  force: switchOption({
    flag: "force",
    label: "Run anyway",
    help: "Warn of data that would give a wrong answer, instead of refusing it.",
    group: CORRECTIONS,
  }),
};

const components = choiceOption(
  {
    flag: "components",
    label: "Lifetimes",
    help: "How many lifetimes a decay has. All pixels or points share 2 or 3, and each gets their shares.",
    group: DECAYS,
    placeholder: "N",
    default: "1",
    appliesTo: readsDecays,
  },
  ["1", "2", "3"],
);

export const DECAY_OPTIONS = {
  binWidth: textOption(
    {
      flag: "bin-width",
      label: "Bin width",
      help: "The frames are a decay's bins of this width, such as 2us.",
      example: "2us",
      group: DECAYS,
      placeholder: "TIME",
      sets: ["decay", "binWidthSeconds", "decay.binWidthSeconds"],
    },
    parseSeconds,
  ),
  gateTimes: textOption(
    {
      flag: "gate-times",
      label: "Gate times",
      help: "The frames are gates that open at these times, such as 5us,10us,20us.",
      example: "5us,10us,20us",
      group: DECAYS,
      placeholder: "TIMES",
      sets: ["gateTimesSeconds", "decay.gateTimesSeconds"],
    },
    listOf(parseSeconds),
  ),
  gateWidth: textOption(
    {
      flag: "gate-width",
      label: "Gate width",
      help: "How long the gates stay open: one time, or one for each gate.",
      group: DECAYS,
      placeholder: "TIMES",
      sets: ["gateWidthSeconds", "decay.gateWidthSeconds"],
    },
    listOf(parseSeconds),
  ),
  irf: fileOption({
    flag: "irf",
    label: "Instrument response",
    help: "What the instrument records of the pulse itself, at any bin width. With it, the whole decay is fitted.",
    group: DECAYS,
    sets: ["irf.binWidthSeconds"],
    appliesTo: readsDecays,
  }),
  irfChannel: textOption(
    {
      flag: "irf-channel",
      label: "Response's channel",
      help: "The channel or block of that file that holds the response, counted from 1. Without it, the decay's.",
      group: DECAYS,
      placeholder: "N",
      appliesTo: readsDecays,
    },
    parseWholeNumber,
  ),
  components: { ...components, parse: (text: string) => Number(components.parse(text)) },
  period: textOption(
    {
      flag: "period",
      label: "Period",
      help: "The time from each pulse of light to the next, such as 12.5ns. Without it, the file's.",
      example: "12.5ns",
      group: DECAYS,
      placeholder: "TIME",
      sets: ["periodSeconds", "decay.periodSeconds"],
      appliesTo: readsDecays,
    },
    parseSeconds,
  ),
  fitFrom: textOption(
    {
      flag: "fit-from",
      label: "Fit from",
      help: "Leave out what comes before this time. Without it, the pulse's end is found in the data.",
      group: DECAYS,
      placeholder: "TIME",
      sets: ["fitFromSeconds", "decay.fitFromSeconds"],
    },
    parseSeconds,
  ),
  fitTo: textOption(
    {
      flag: "fit-to",
      label: "Fit to",
      help: "Leave out what comes after this time. Without it, empty bins at the end are found in the data.",
      group: DECAYS,
      placeholder: "TIME",
      sets: ["fitToSeconds", "decay.fitToSeconds"],
      appliesTo: readsDecays,
    },
    parseSeconds,
  ),
  weighting: choiceOption(
    {
      flag: "weighting",
      label: "Weighting",
      help: "Weigh each bin by its noise, or all equally, as many calibrations were made.",
      group: DECAYS,
      default: "noise",
      sets: ["decay.weighting"],
      appliesTo: readsDecays,
    },
    ["noise", "equal"],
  ),
  background: choiceOption(
    {
      flag: "background",
      label: "Background",
      help: "Fit a constant background, or take it to be removed already.",
      group: DECAYS,
      default: "fit",
      sets: ["decay.background"],
    },
    ["fit", "none"],
  ),
};

export const GEOMETRY_OPTIONS = {
  interval: textOption(
    {
      flag: "interval",
      label: "Time between points",
      help: "The time from each point of a series to the next, such as 2s.",
      example: "2s",
      group: GEOMETRY,
      placeholder: "TIME",
    },
    parseInterval,
  ),
  enFace: textOption(
    {
      flag: "en-face",
      label: "En-face band",
      help: "Each point is an optical section: sum this band of columns (x=40:80) or rows (y=40:80), counted from 0, into one map.",
      group: GEOMETRY,
      placeholder: "BAND",
      sets: ["band"],
    },
    parseDepthBand,
  ),
  pixelSize: textOption(
    {
      flag: "pixel-size",
      label: "Pixel size",
      help: "A pixel's size, such as 5um, or its width and height, such as 5um,8um. Without it, the file's.",
      example: "5um",
      group: GEOMETRY,
      placeholder: "LENGTH",
    },
    parsePixelSize,
  ),
  lineSpacing: textOption(
    {
      flag: "line-spacing",
      label: "Line spacing",
      help: words`The distance between optical sections, or without ${option("enFace")} between rows, such as 20um.`,
      example: "20um",
      group: GEOMETRY,
      placeholder: "LENGTH",
      sets: ["pixelAspect"],
    },
    parseMicrometres,
  ),
};
