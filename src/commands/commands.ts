import type { Command } from "./command.js";
import { DEMO } from "./demo/command.js";
import { DOT_FIT, DOT_RECONSTRUCT, DOT_SIMULATE } from "./dot/commands.js";
import { DOT_UNMIX } from "./dot/unmix-command.js";
import { INFO } from "./info/command.js";
import { LIFETIME_COMMAND, OXYGEN } from "./oxygen/commands.js";
import { PROBE_FIT } from "./probe/command.js";

/** Every command that is a job, in the order that the help lists them. */
export const COMMANDS: readonly Command[] = [
  DEMO,
  OXYGEN,
  LIFETIME_COMMAND,
  PROBE_FIT,
  DOT_SIMULATE,
  DOT_FIT,
  DOT_RECONSTRUCT,
  DOT_UNMIX,
  INFO,
];
