import type { Command } from "../command.js";
import { UNMIX_OPTIONS } from "./unmix-options.js";

export const DOT_UNMIX: Command<typeof UNMIX_OPTIONS> = {
  name: "dot unmix",
  description:
    "Turn absorption at several wavelengths into haemoglobin, water, lipid and collagen.",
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
