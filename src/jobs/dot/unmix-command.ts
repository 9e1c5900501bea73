import { parseNumber, timesPowerOfTen } from "../../core/units.js";
import type { Command } from "../command.js";
import { switchOption, textOption } from "../options.js";
import { parsePercent } from "./values.js";

const group = "Tissue";

const parseFraction = (text: string) =>
  text.includes("%") ? timesPowerOfTen(parsePercent(text), -2) : parseNumber(text);

export const UNMIX_OPTIONS = {
  water: textOption(
    {
      flag: "water",
      label: "Water fraction",
      help: "The share of the tissue that is taken to be water, as 0.7 or 70%.",
      group,
      placeholder: "FRACTION",
      default: "0.7",
    },
    parseFraction,
  ),
  force: switchOption({
    flag: "force",
    label: "Run anyway",
    help: "Turn a refusal of data that would give a wrong answer into a warning.",
    group,
  }),
};

export const DOT_UNMIX: Command<typeof UNMIX_OPTIONS> = {
  name: "dot unmix",
  description: "Turn absorption at two or more wavelengths into haemoglobin and its saturation.",
  inputs: [
    {
      name: "result",
      help: "folders that dot fit or dot reconstruct wrote, one for each wavelength",
      repeats: true,
    },
  ],
  output: "folder",
  example: "lumitau dot unmix fit-690 fit-830 --water 0.7 --out haemoglobin",
  options: UNMIX_OPTIONS,
  load: () => import("./unmix.js"),
};
