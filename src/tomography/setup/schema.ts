import * as z from "zod";
import { LENGTH, TIME, unitExponent, type Dimension } from "../../core/units.js";
import { refuseNewerFormat, validate } from "../../core/validate.js";
import type { SampledMap, Setup } from "./types.js";

/** The newest version of the setup format that this release reads. */
const SETUP_FORMAT_VERSION = 1;
const MAX_FIBRES = 4096;
const MAX_INCLUSIONS = 1000;
const MAX_TIMES = 65536;

const positive = (description: string) => z.number().positive().describe(description);
const point = (description: string) => z.array(z.number()).min(2).max(3).describe(description);
const sides = (description: string) =>
  z.array(z.number().positive()).min(2).max(3).describe(description);
const fibres = (description: string) =>
  z.array(point("A point on the surface")).min(1).max(MAX_FIBRES).optional().describe(description);

function unitSchema(dimension: Dimension, examples: string[]) {
  return z
    .string()
    .refine((name) => unitExponent(name, dimension) !== undefined, examples.join(" or "))
    .meta({ description: `The unit of every ${dimension.name} in the setup`, examples });
}

function shapeSchema<Extra extends z.ZodRawShape>(extra: Extra) {
  const center = point("The shape's centre");
  const radius = positive("The radius");
  return z.discriminatedUnion("shape", [
    z.strictObject({
      shape: z.enum(["sphere", "disc"]).describe("A ball, or a disc in 2D"),
      center,
      radius,
      ...extra,
    }),
    z.strictObject({
      shape: z.literal("cylinder").describe("A cylinder along one axis, or a disc in 2D"),
      center,
      radius,
      height: positive("The length along the axis; by default, the whole domain").optional(),
      axis: z.enum(["x", "y", "z"]).optional().describe("The axis; z by default"),
      ...extra,
    }),
    z.strictObject({
      shape: z.literal("box").describe("A box whose sides follow the axes"),
      center,
      size: sides("The sides' lengths"),
      ...extra,
    }),
  ]);
}

/** The schema of a setup whose maps and masks are given as `map`: arrays, or paths in a file. */
export function setupSchema<Map>(map: z.ZodType<Map>): z.ZodType<Setup<Map>> {
  const inclusion = shapeSchema({
    mua: z.number().nonnegative().optional().describe("The inclusion's absorption coefficient"),
    musp: positive("The inclusion's reduced scattering coefficient").optional(),
  });
  return z.strictObject({
    $schema: z.string().optional().describe("Where editors find this schema"),
    formatVersion: z.int().min(1).optional().describe("The version of this format; 1 if absent"),
    units: z
      .strictObject({
        length: unitSchema(LENGTH, ["mm", "cm", "m", "um"]),
        time: unitSchema(TIME, ["ns", "ps", "us", "s"]),
      })
      .describe("The units of the setup and of the results"),
    domain: z
      .strictObject({
        size: sides("The box's sides: two for a 2D problem, three for 3D"),
        spacing: positive("The distance between the grid's nodes"),
        origin: point("The box's lowest corner; 0 by default").optional(),
        mask: z
          .union([shapeSchema({}), map])
          .optional()
          .describe("The part of the box that holds the medium: a shape, or a map, 0 outside"),
        walls: z
          .enum(["closed", "open"])
          .optional()
          .describe(
            "Whether the medium ends at the faces that carry no fibre, or goes on past them",
          ),
      })
      .describe("The space that the medium fills, and its grid"),
    medium: z
      .strictObject({
        mua: z
          .union([z.number().nonnegative(), map])
          .describe("The absorption coefficient, per length: a number or a map"),
        musp: z
          .union([z.number().positive(), map])
          .describe("The reduced scattering coefficient, per length: a number or a map"),
        n: z.number().min(1).max(4).describe("The refractive index"),
        A: z.number().min(1).optional().describe("The boundary's A; by default it follows from n"),
        inclusions: z
          .array(inclusion)
          .max(MAX_INCLUSIONS)
          .optional()
          .describe("Shapes with their own coefficients; later ones cover earlier ones"),
      })
      .describe("The truth for a simulation, and the starting guess for a fit"),
    optodes: fibres("Fibres that each emit and detect; or give sources and detectors"),
    sources: fibres("Fibres that only emit"),
    detectors: fibres("Fibres that only detect"),
    time: z
      .strictObject({
        step: positive("A simulation samples at step, 2 step, and so on").optional(),
        count: z.int().min(1).max(MAX_TIMES).optional().describe("The number of samples"),
        gate: positive("Each sample is the mean over a gate of this width").optional(),
      })
      .optional()
      .describe("When the curves are sampled"),
  }) as z.ZodType<Setup<Map>>;
}

/** Checks the form of a setup against a schema from `setupSchema`. */
export function checkSetupForm<Map>(schema: z.ZodType<Setup<Map>>, value: unknown): Setup<Map> {
  // A newer format may have keys that this one lacks, so its version is the fault to report.
  const version = (value as Partial<Setup> | null | undefined)?.formatVersion;
  refuseNewerFormat(version, SETUP_FORMAT_VERSION, "The setup");
  return validate(schema, value, "The setup");
}

function isSampledMap(value: unknown): value is SampledMap {
  const { data, width, height, depth = 1 } = (value ?? {}) as Partial<SampledMap>;
  const sides = [width ?? NaN, height ?? NaN, depth];
  return (
    ArrayBuffer.isView(data) &&
    typeof data[0] === "number" &&
    sides.every((side) => Number.isInteger(side) && side > 0) &&
    data.length === sides[0] * sides[1] * sides[2]
  );
}

let arraySchema: z.ZodType<Setup> | undefined;

/** Checks the form of a setup whose maps are arrays. */
export function checkSetup(value: unknown): Setup {
  const wanted = "a map { data, width, height, depth } with a typed array of that many values";
  arraySchema ??= setupSchema(z.custom<SampledMap>(isSampledMap, wanted));
  return checkSetupForm(arraySchema, value);
}
