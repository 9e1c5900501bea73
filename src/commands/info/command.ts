import type { Command } from "../command.js";
import { READING_OPTIONS } from "../reading-options.js";

export const INFO: Command<typeof READING_OPTIONS> = {
  name: "info",
  description: "Say what a file holds and how it would be read",
  inputs: [
    { name: "FILE", help: "Images, regions, curves, decays, a setup or a probe; or a folder." },
  ],
  output: "none",
  example: "lumitau info eye.tif",
  options: READING_OPTIONS,
  load: () => import("./info.js"),
};
