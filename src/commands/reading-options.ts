import { textOption, type TypedJob } from "./options.js";
import { parseWholeNumber } from "./values.js";

const group = "Reading files";

export const isCounterName = (path: string) => /\.(sdt|ptu|phu)$/i.test(path);

/** The options of `openSeries`, under its own names, for every command that reads stacks. */
export const READING_OPTIONS = {
  framesPerPoint: textOption(
    {
      flag: "frames-per-point",
      label: "Frames for each point",
      help: "The stack is a series of times, depths or line positions, with N frames at each.",
      group,
      placeholder: "N",
    },
    parseWholeNumber,
  ),
  dataset: textOption(
    {
      flag: "dataset",
      label: "Array",
      help: "Which array to read, if the file holds several.",
      group,
      placeholder: "NAME",
    },
    (name) => name,
  ),
  axes: textOption(
    {
      flag: "axes",
      label: "Axes",
      help: "A letter for each axis, such as yxf: x columns, y rows, f frames, t or z points, c channels.",
      group,
      placeholder: "LETTERS",
    },
    (letters) => letters,
  ),
  channel: textOption(
    {
      flag: "channel",
      label: "Channel",
      help: "Which channel, block or colour to read, counted from 1.",
      group,
      placeholder: "N",
    },
    parseWholeNumber,
  ),
  bins: textOption(
    {
      flag: "bins",
      label: "Most bins",
      help: "The most bins that a photon counter's image is summed to. A curve keeps all its bins unless this is given.",
      group,
      placeholder: "N",
      default: "256",
      appliesTo: ({ input }: TypedJob) => isCounterName(input),
    },
    parseWholeNumber,
  ),
  scansPerPoint: textOption(
    {
      flag: "scans-per-point",
      label: "Scans for each point",
      help: "Makes a series of a photon counter's repeated scans, with N in each point. Without it, all are summed.",
      group,
      placeholder: "N",
      appliesTo: ({ input }: TypedJob) => /\.ptu$/i.test(input),
    },
    parseWholeNumber,
  ),
};
