import type { Command, JobContext } from "../command.js";
import { LIFETIME_OPTIONS, OXYGEN_OPTIONS, type OxygenValues } from "./options.js";
import type { Quantity } from "../../reports/oxygen/quantity.js";

function common(quantity: Quantity) {
  const help = "A file of frames, a folder with a file for each frame, or a table of decays.";
  return {
    inputs: [{ name: "STACK", help, repeats: true }],
    output: "folder" as const,
    manifestColumn: "stack",
    loadStudyView: async () => (await import("./study-view.js")).VIEW,
    async check([path]: readonly string[], values: OxygenValues) {
      (await import("./settings.js")).checkSettings(quantity, path, values);
    },
    async load() {
      const { analyseInput: analyse } = await import("./analyse.js");
      return {
        execute: (context: JobContext<typeof OXYGEN_OPTIONS>) => analyse(quantity, context),
      };
    },
  };
}

export const OXYGEN: Command<typeof OXYGEN_OPTIONS> = {
  name: "oxygen",
  description: "Make maps of pO2 and lifetime from phase steps or decays.",
  example:
    "lumitau oxygen eye.tif --frequency 1600Hz --phase-offset 8 --tau0 637us --kq 381 --dark 100 --out eye",
  options: OXYGEN_OPTIONS,
  ...common("po2"),
};

export const LIFETIME_COMMAND: Command<typeof LIFETIME_OPTIONS> = {
  name: "lifetime",
  description: "Make lifetime maps, with no oxygen probe.",
  example: "lumitau lifetime cells.tif --frequency 80MHz --phase-offset 12.5 --out cells",
  options: LIFETIME_OPTIONS,
  ...common("lifetime"),
};
