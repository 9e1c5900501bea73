// The options for known regions and a reference, which fits and images share.
import { fileOption, textOption, type TypedJob } from "../options.js";
import { parseRegionNames } from "../values.js";
import { CURVES, MEASUREMENT } from "./option-groups.js";
import { parseCoefficients } from "./values.js";

export const reference = fileOption({
  flag: "reference",
  label: "Reference curves",
  help: "The same probe on a homogeneous medium.",
  group: MEASUREMENT,
  placeholder: "CURVES",
});

export const regionNames = textOption(
  {
    flag: "region-names",
    label: "Names of labels",
    help: "Names for the label image's numbers, such as 1=skull,2=brain.",
    example: "1=skull,2=brain",
    group: MEASUREMENT,
    placeholder: "NAMES",
  },
  parseRegionNames,
);

export const referenceMedium = textOption(
  {
    flag: "reference-medium",
    label: "Reference's μa, μs′",
    help: "The reference's coefficients in the setup's units, if known. By default they are fitted.",
    group: CURVES,
    placeholder: "MUA,MUSP",
  },
  parseCoefficients,
);

export const hasRegions = ({ settings }: TypedJob) => "regions" in settings;

export const REGION_OPTIONS = {
  regions: fileOption({
    flag: "regions",
    label: "Regions",
    help: "Known anatomy as a label image, or in 2D as ImageJ ROIs. Each of up to 32 labels gets its own μa and μs′.",
    group: MEASUREMENT,
    appliesTo: ({ hasSetup = false }) => hasSetup,
  }),
  regionNames: { ...regionNames, appliesTo: hasRegions },
  reference: {
    ...reference,
    help: "With regions: the same probe on a homogeneous medium.",
    appliesTo: hasRegions,
  },
  referenceMedium: { ...referenceMedium, appliesTo: hasRegions },
};
