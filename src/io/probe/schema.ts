import * as z from "zod";
import { ANY, LIFETIME, MAX_POINTS, RULES, type Rule } from "../../lifetime/probes/check.js";
import { CONSTANTS } from "./keys.js";
import { readQuantity } from "./quantities.js";

export const PROBE_FORMAT_VERSION = 1;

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

/** A probe file with its standard keys. */
export function probeFileSchema() {
  const text = z.union([z.string(), z.number()]).nullish();
  const common = {
    $schema: z.string().optional().describe("Where editors find this schema"),
    formatVersion: z.int().min(1).optional().describe("The version of this format; 1 if absent"),
    name: text.describe("The probe and its batch"),
    notes: text.describe("Anything else, such as the temperature"),
  };
  const curve = (model: keyof typeof RULES) =>
    z.strictObject({
      ...common,
      model: z.literal(model).optional(),
      ...constantFields(RULES[model]),
    });
  const point = z.strictObject(constantFields({ po2MmHg: ANY, lifetimeSeconds: LIFETIME }));
  const models = {
    linear: curve("linear"),
    "two-site": curve("two-site"),
    "two-exponential": curve("two-exponential"),
    table: z.strictObject({
      ...common,
      model: z.literal("table").optional(),
      points: z.array(point).min(2).max(MAX_POINTS).describe("Lifetimes at known oxygen tensions"),
    }),
  };
  return z.union([models.linear, models["two-site"], models["two-exponential"], models.table]);
}
