import * as z from "zod";
import { LumitauError } from "../../core/errors.js";
import { refuseNewerFormat, validate } from "../../core/validate.js";
import { setupFileSchema } from "../../io/setup.js";
import { SIMULATE_OPTIONS } from "../../jobs/dot/options.js";
import type { OptionTable } from "../../jobs/options.js";
import { OXYGEN_OPTIONS } from "../../jobs/oxygen/options.js";
import { SMOOTHING_METHODS } from "../../lifetime/smoothing/settings.js";
import {
  SETTINGS_FORMAT_VERSION,
  SETTINGS_PROGRAM,
  type SavedSettings,
} from "../project/project.js";
import { TOMOGRAPHY_OPTIONS } from "../tomography/options.js";

const SUBJECT = "The settings file";
/** ImageJ's coordinates end here. */
const LARGEST_COORDINATE = 60_000;

function savedSchema() {
  const settings = z.record(z.string(), z.string());
  const inputs = {
    paths: z.array(z.string()),
    shown: z.string().optional(),
    manifest: z.string().optional(),
    settings,
  };
  const coordinate = z.int().min(0).max(LARGEST_COORDINATE);
  const region = z.strictObject({
    name: z.string(),
    type: z.enum(["rectangle", "oval", "polygon"]),
    points: z
      .array(z.tuple([coordinate, coordinate]))
      .min(2)
      .max(LARGEST_COORDINATE),
  });
  return z.strictObject({
    formatVersion: z.number().optional(),
    program: z.literal(SETTINGS_PROGRAM),
    oxygen: z
      .strictObject({
        ...inputs,
        drawn: z.array(region),
        ranges: z.record(z.string(), z.tuple([z.number(), z.number()])),
        compared: z.enum(SMOOTHING_METHODS).optional(),
      })
      .optional(),
    tomography: z.strictObject({ ...inputs, setup: z.string().optional() }).optional(),
    phantom: z
      .strictObject({
        source: z.string().optional(),
        drawn: setupFileSchema().optional(),
        settings,
      })
      .optional(),
  });
}

function requireKnownFlags(part: { settings: object } | undefined, table: OptionTable): void {
  const flags = Object.values(table).map(({ flag }) => flag);
  const unknown = Object.keys(part?.settings ?? {}).find((flag) => !flags.includes(flag));
  if (unknown === undefined) return;
  throw new LumitauError(
    "invalid-input",
    `${SUBJECT} has the unknown setting "${unknown}". Remove it.`,
  );
}

export function checkSavedSettings(document: Record<string, unknown>): SavedSettings {
  refuseNewerFormat(document.formatVersion, SETTINGS_FORMAT_VERSION, SUBJECT);
  const { oxygen, tomography, phantom } = validate(savedSchema(), document, SUBJECT);
  requireKnownFlags(oxygen, OXYGEN_OPTIONS);
  requireKnownFlags(tomography, TOMOGRAPHY_OPTIONS);
  requireKnownFlags(phantom, SIMULATE_OPTIONS);
  return { oxygen, tomography, phantom };
}
