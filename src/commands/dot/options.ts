import { parseNumber } from "../../core/units.js";
import { choiceOption, fileOption, switchOption, textOption, type TypedJob } from "../options.js";
import { isCounterName } from "../reading-options.js";
import { parseWholeNumber } from "../values.js";
import { CURVES, MEASUREMENT, MEDIUM } from "./option-groups.js";
import {
  hasRegions,
  reference,
  referenceMedium,
  REGION_OPTIONS,
  regionNames,
} from "./region-options.js";
import { SERIES_OPTIONS } from "./series-options.js";
import {
  parseDistances,
  parseFitRange,
  parseFrameRange,
  parseMillimetres,
  parseNanoseconds,
  parsePercent,
  parseScale,
  parseShift,
  parseTimeWindow,
  parseWavelength,
} from "./values.js";

const IMAGE = "Image";
const MODEL = "Model";

const irf = fileOption({
  flag: "irf",
  label: "Instrument response",
  help: "The instrument response, on the same clock as the curves.",
  group: MEASUREMENT,
});

const wavelengthNm = textOption(
  {
    flag: "wavelength",
    label: "Wavelength",
    help: "The curves' wavelength, such as 690nm. It also chooses one from a file with several.",
    example: "690nm",
    group: MEASUREMENT,
    placeholder: "LENGTH",
  },
  parseWavelength,
);

const MODEL_OPTIONS = {
  mask: fileOption({
    flag: "mask",
    label: "Mask",
    help: "An image or a volume that is 0 outside the medium. It replaces the setup's mask.",
    group: MODEL,
  }),
  solver: choiceOption(
    {
      flag: "solver",
      label: "Solver",
      help: "Exact in time, or implicit time steps solved by Bi-CGSTAB.",
      group: MODEL,
      default: "exact",
    },
    ["exact", "implicit"],
  ),
  substeps: textOption(
    {
      flag: "substeps",
      label: "Substeps",
      help: "How many steps the implicit solver takes from one sample to the next.",
      group: MODEL,
      placeholder: "N",
      default: "1",
    },
    parseWholeNumber,
  ),
};

const CURVE_OPTIONS = {
  frames: textOption(
    {
      flag: "frames",
      label: "Acquisitions",
      help: "The acquisitions of a SNIRF file to sum, such as 1:20. By default, all.",
      example: "1:20",
      group: CURVES,
      placeholder: "FIRST:LAST",
    },
    parseFrameRange,
  ),
  binWidthNs: textOption(
    {
      flag: "bin-width",
      label: "Bin width",
      help: "The time from bin to bin, for curves and responses that have no time axis.",
      example: "6.1ps",
      group: CURVES,
      placeholder: "TIME",
      appliesTo: () => true,
    },
    parseNanoseconds,
  ),
  channel: textOption(
    {
      flag: "channel",
      label: "Channel",
      help: "Which channel or block of a photon counter's file to read, counted from 1. The response's too, if it has it.",
      group: CURVES,
      placeholder: "N",
      appliesTo: ({ input }) => isCounterName(input),
    },
    parseWholeNumber,
  ),
  binTimes: choiceOption(
    {
      flag: "bin-times",
      label: "Times label each bin's",
      help: "What the times label, in the curves, the reference and the response.",
      group: CURVES,
      default: "centre",
    },
    ["centre", "start"],
  ),
  fitRange: textOption(
    {
      flag: "fit-range",
      label: "Fit range",
      help: "The part of each curve to fit, as shares of its peak. By default 80%,1% for the bulk, and 3%,3% for an image.",
      group: CURVES,
      placeholder: "RISE%,TAIL%",
    },
    parseFitRange,
  ),
  background: textOption(
    {
      flag: "background",
      label: "Background window",
      help: "Where the curves hold only background, such as 0ns,0.5ns. By default it is fitted.",
      example: "0ns,0.5ns",
      group: CURVES,
      placeholder: "T1,T2",
    },
    parseTimeWindow,
  ),
  shiftNs: textOption(
    {
      flag: "shift",
      label: "Clock offset",
      help: "How much later the curves' clock reads than the response's: a time that is right to about 15ps, or fit.",
      group: CURVES,
      placeholder: "TIME",
      default: "0ps",
    },
    parseShift,
  ),
  force: switchOption({
    flag: "force",
    label: "Run anyway",
    help: "Turn a refusal of data that would give a wrong answer into a warning.",
    group: CURVES,
  }),
};

export const SIMULATE_OPTIONS = {
  photons: textOption(
    {
      flag: "photons",
      label: "Photons a curve",
      help: "Give Poisson counts, about this many in each curve.",
      group: MEASUREMENT,
      placeholder: "N",
    },
    parseNumber,
  ),
  noisePercent: textOption(
    {
      flag: "noise",
      label: "Noise (%)",
      help: "Add a Gaussian error that stays within this share of each value 99 times in 100.",
      group: MEASUREMENT,
      placeholder: "PERCENT",
    },
    parsePercent,
  ),
  seed: textOption(
    {
      flag: "seed",
      label: "Seed",
      help: "Chooses the noise. The same seed gives the same curves.",
      group: MEASUREMENT,
      placeholder: "N",
      default: "1",
    },
    parseWholeNumber,
  ),
  irf: { ...irf, help: "Blur the curves with this instrument response." },
  wavelengthNm: {
    ...wavelengthNm,
    help: "The wavelength that a SNIRF file records, such as 690nm.",
    example: "690nm",
  },
  ...MODEL_OPTIONS,
};

const lacksSetup = ({ hasSetup }: TypedJob) => !hasSetup;

const length = (description: Parameters<typeof textOption>[0]) =>
  textOption({ placeholder: "LENGTH", ...description }, parseMillimetres);

const referenceFrames = {
  ...CURVE_OPTIONS.frames,
  flag: "reference-frames",
  label: "Reference's acquisitions",
  help: "The acquisitions of a SNIRF reference to sum, such as a recording's baseline. By default, all.",
};

export const FIT_OPTIONS = {
  irf,
  distancesMm: textOption(
    {
      flag: "distance",
      label: "Distance",
      help: "With no setup: from the source to the detector, for each curve, such as 15mm,30mm. A SNIRF file's own by default.",
      example: "30mm",
      group: MEASUREMENT,
      placeholder: "LENGTHS",
      appliesTo: lacksSetup,
    },
    parseDistances,
  ),
  index: textOption(
    {
      flag: "index",
      label: "Refractive index",
      help: "With no setup: the medium's refractive index. Tissue has about 1.4.",
      example: "1.4",
      group: MEASUREMENT,
      placeholder: "N",
      appliesTo: lacksSetup,
    },
    parseNumber,
  ),
  wavelengthNm,
  thicknessMm: length({
    flag: "thickness",
    label: "Thickness",
    help: "With no setup: the medium is a slab of this thickness, and not a half space.",
    example: "40mm",
    group: MEDIUM,
    appliesTo: lacksSetup,
  }),
  transmission: switchOption({
    flag: "transmission",
    label: "Transmission",
    help: "The detectors are on the slab's far side, where a distance of 0mm faces the source.",
    group: MEDIUM,
    appliesTo: lacksSetup,
  }),
  layersMm: length({
    flag: "layers",
    label: "Top layer's thickness",
    help: "Fit two layers, of which the top one is this thick.",
    example: "10mm",
    group: MEDIUM,
    appliesTo: () => true,
  }),
  layerScattering: choiceOption(
    {
      flag: "layer-scattering",
      label: "Layers' scattering",
      help: "Whether the layers have one μs′, or each its own.",
      group: MEDIUM,
      default: "shared",
      appliesTo: ({ settings }) => "layers" in settings,
    },
    ["shared", "each"],
  ),
  ...REGION_OPTIONS,
  referenceFrames: { ...referenceFrames, appliesTo: hasRegions },
  ...SERIES_OPTIONS,
  ...CURVE_OPTIONS,
  ...MODEL_OPTIONS,
};

const IMAGE_OPTIONS = {
  prior: choiceOption(
    {
      flag: "prior",
      label: "Prior",
      help: "The generalised Gaussian Markov random field, which smooths and keeps edges, or none.",
      group: IMAGE,
      default: "ggmrf",
    },
    ["ggmrf", "none"],
  ),
  sharpness: textOption(
    {
      flag: "sharpness",
      label: "Prior's exponent",
      help: "The prior's p, from 1 (sharp edges) to 2 (smooth).",
      group: IMAGE,
      placeholder: "P",
      default: "1.1",
    },
    parseNumber,
  ),
  scale: textOption(
    {
      flag: "scale",
      label: "Prior's scale",
      help: "The prior's σ: one value, or MUA,MUSP. A smaller one smooths more.",
      group: IMAGE,
      placeholder: "SIGMA",
      default: "auto",
    },
    parseScale,
  ),
  optimizer: choiceOption(
    {
      flag: "optimizer",
      label: "Optimiser",
      help: "L-BFGS, or the slower conjugate gradients.",
      group: IMAGE,
      default: "lbfgs",
    },
    ["lbfgs", "cg"],
  ),
  iterations: textOption(
    {
      flag: "iterations",
      label: "Steps",
      help: "How many steps to take. By default, until the image has settled.",
      group: IMAGE,
      placeholder: "N",
    },
    parseWholeNumber,
  ),
  start: choiceOption(
    {
      flag: "start",
      label: "Starting image",
      help: "Start from the bulk fit, or from the guess in the setup's medium.",
      group: IMAGE,
      default: "bulk",
    },
    ["bulk", "guess"],
  ),
};

export const RECONSTRUCT_OPTIONS = {
  irf,
  reference,
  wavelengthNm,
  regions: fileOption({
    flag: "regions",
    label: "Regions",
    help: "Known anatomy as a label image, or in 2D as ImageJ ROIs. The prior does not smooth across it, and each region gets statistics.",
    group: MEASUREMENT,
  }),
  regionNames,
  unknowns: choiceOption(
    {
      flag: "unknowns",
      label: "Unknowns",
      help: "The coefficients that may vary across the image.",
      group: MEASUREMENT,
      default: "both",
    },
    ["both", "mua", "musp"],
  ),
  referenceMedium,
  referenceFrames,
  ...CURVE_OPTIONS,
  ...IMAGE_OPTIONS,
  ...MODEL_OPTIONS,
};
