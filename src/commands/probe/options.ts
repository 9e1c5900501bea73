// The flags of `probe fit`.
import { FREQUENCY, parseQuantity } from "../../core/units.js";
import { PROBE_MODELS, WEIGHTINGS } from "../../lifetime/probes/probe.js";
import { choiceOption, switchOption, textOption } from "../options.js";
import { parseDegrees } from "../oxygen/option-values.js";
import { parseSeconds } from "../values.js";

const group = "Calibration";

const PROTOCOL = "How it was measured";

export const PROBE_FIT_OPTIONS = {
  model: choiceOption(
    {
      flag: "model",
      label: "Model",
      help: "The curve to fit; auto takes the simplest of linear, two-site and two-exponential that no other clearly beats.",
      group,
      default: "auto",
    },
    ["auto", ...PROBE_MODELS],
  ),
  name: textOption(
    {
      flag: "name",
      label: "Name",
      help: "The probe and its batch, for the probe file.",
      group,
      placeholder: "TEXT",
    },
    (text) => text,
  ),
  force: switchOption({
    flag: "force",
    label: "Run anyway",
    help: "Keep a calibration that the points do not determine, with a warning.",
    group,
  }),
  frequency: textOption(
    {
      flag: "frequency",
      label: "Frequency",
      help: 'The table gives "phase (deg)" at this modulation frequency, such as 5kHz, in place of lifetimes.',
      group: PROTOCOL,
      placeholder: "FREQUENCY",
      sets: ["frequencyHz", "probe.frequencyHz"],
    },
    (text) => parseQuantity(text, FREQUENCY),
  ),
  phaseOffset: textOption(
    {
      flag: "phase-offset",
      label: "Phase offset (°)",
      help: "The instrument's phase, which is subtracted from the table's phases.",
      group: PROTOCOL,
      placeholder: "DEGREES",
      default: "0",
      sets: ["phaseOffsetDegrees"],
    },
    parseDegrees,
  ),
  fitFrom: textOption(
    {
      flag: "fit-from",
      label: "Fitted from",
      help: "How long after the pulse's end the decays were fitted from, for the probe file.",
      group: PROTOCOL,
      placeholder: "TIME",
      sets: ["probe.fitAfterPulseSeconds"],
    },
    parseSeconds,
  ),
  weighting: choiceOption(
    {
      flag: "weighting",
      label: "Weighting",
      help: "How the decays' bins were weighed, for the probe file.",
      group: PROTOCOL,
    },
    WEIGHTINGS,
  ),
};
