import * as z from "zod";
import {
  ANY,
  CELSIUS,
  LIFETIME_RULE,
  MAX_POINTS,
  MAX_TEMPERATURES,
  PROTOCOL_RULES,
  RULES,
  type Rule,
} from "../../lifetime/probes/check.js";
import { PROBE_MODELS, WEIGHTINGS, type ProbeModel } from "../../lifetime/probes/probe.js";
import { CONSTANTS } from "./keys.js";
import { readQuantity } from "./quantities.js";

/** Version 2 adds the power law, temperatures and the protocol, and changes nothing else. */
export const PROBE_FORMAT_VERSION = 2;

function constantFields(rules: Record<string, Rule>) {
  const fields = Object.entries(rules).map(([name, [accepts, wanted]]) => {
    const { key, quantity, meaning } = CONSTANTS[name];
    const error = quantity.description;
    const read = (written: number | string) => readQuantity(written, quantity);
    const field = z
      .union([z.number({ error }), z.string({ error })])
      .refine((written) => Number.isFinite(read(written)), { error, abort: true })
      .refine((written) => accepts(read(written)), wanted)
      .describe(`${meaning}, as ${error}`);
    return [key, field] as const;
  });
  return Object.fromEntries(fields);
}

/** The keys of each model's curve. */
export function curveFields() {
  const curve = (model: keyof typeof RULES) => ({
    model: z.literal(model).optional(),
    ...constantFields(RULES[model]),
  });
  const point = z.strictObject(constantFields({ po2MmHg: ANY, lifetimeSeconds: LIFETIME_RULE }));
  return {
    linear: curve("linear"),
    "two-site": curve("two-site"),
    "two-exponential": curve("two-exponential"),
    table: {
      model: z.literal("table").optional(),
      points: z.array(point).min(2).max(MAX_POINTS).describe("Lifetimes at known oxygen tensions"),
    },
    power: curve("power"),
  };
}

function commonFields() {
  const text = z.union([z.string(), z.number()]).nullish();
  return {
    $schema: z.string().optional().describe("Where editors find this schema"),
    formatVersion: z.int().min(1).optional().describe("The version of this format; 1 if absent"),
    name: text.describe("The probe and its batch"),
    notes: text.describe("Anything else, such as the medium"),
    ...z.object(constantFields(PROTOCOL_RULES)).partial().shape,
    weighting: z
      .enum(WEIGHTINGS)
      .optional()
      .describe("How the calibration's fits weighed the bins"),
  };
}

const temperatureField = () => constantFields({ temperatureCelsius: CELSIUS }).temperature;

/** A file with one curve. */
export const curveFileSchema = (model: ProbeModel) =>
  z.strictObject({
    ...commonFields(),
    temperature: temperatureField().optional(),
    ...curveFields()[model],
  });

/** One of a file's `calibrations`. */
export const calibrationSchema = (model: ProbeModel) =>
  z.strictObject({ temperature: temperatureField(), ...curveFields()[model] });

/** A file with several temperatures. Its `model` is that of the calibrations that name none. */
export const temperaturesFileSchema = (calibration: z.ZodType) =>
  z.strictObject({
    ...commonFields(),
    model: z.enum([...PROBE_MODELS, "by-temperature"]).optional(),
    calibrations: z
      .array(calibration)
      .min(1)
      .max(MAX_TEMPERATURES)
      .describe("One for each temperature"),
  });

/** A probe file with its standard keys. */
export function probeFileSchema() {
  const calibration = z.union(PROBE_MODELS.map(calibrationSchema));
  return z.union([...PROBE_MODELS.map(curveFileSchema), temperaturesFileSchema(calibration)]);
}
