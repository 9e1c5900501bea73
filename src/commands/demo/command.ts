import type { Command } from "../command.js";

export const DEMO: Command = {
  name: "demo",
  description: "Run both jobs on built-in phantoms, and write example files to try.",
  inputs: [],
  output: "folder",
  defaultOut: "lumitau-demo",
  example: "lumitau demo --out demo",
  options: {},
  load: () => import("./demo.js"),
};
