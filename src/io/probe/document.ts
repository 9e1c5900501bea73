// Probe files in YAML or JSON.
import { greatest } from "d3-array";
import { stringify } from "yaml";
import * as z from "zod";
import { significant } from "../../core/numbers.js";
import { refuseNewerFormat, validate } from "../../core/validate.js";
import { checkProbe } from "../../lifetime/probes/check.js";
import {
  PROBE_MODELS,
  protocolOf,
  type Probe,
  type ProbeCurve,
  type ProbeModel,
} from "../../lifetime/probes/probe.js";
import { CONSTANTS, isFields, withStandardKeys, type Fields } from "./keys.js";
import { inWrittenUnit, readQuantity } from "./quantities.js";
import {
  calibrationSchema,
  curveFields,
  curveFileSchema,
  PROBE_FORMAT_VERSION,
  temperaturesFileSchema,
} from "./schema.js";

const SUBJECT = "The probe";

const MODEL_NAMES: readonly (readonly [RegExp, ProbeModel])[] = [
  [/^(linear(sternvolmer)?|sternvolmer)$/, "linear"],
  [/^(two|2)sites?(sternvolmer)?$/, "two-site"],
  [/^(two|2|bi|double)exp(onentials?)?$/, "two-exponential"],
  [/^table$/, "table"],
  [/^power(law)?$/, "power"],
];

function standardModel(written: unknown): unknown {
  if (typeof written !== "string") return written;
  const word = written.toLowerCase().replace(/[\s_–-]/g, "");
  return MODEL_NAMES.find(([pattern]) => pattern.test(word))?.[1] ?? written;
}

function libraryConstants(fields: Fields): Fields {
  const given = Object.entries(CONSTANTS).filter(([, { key }]) => key in fields);
  return Object.fromEntries(
    given.map(([name, { key, quantity }]) => [
      name,
      readQuantity(fields[key] as number | string, quantity),
    ]),
  );
}

function curveFrom(fields: Fields, schemaOf: (model: ProbeModel) => z.ZodType, subject: string) {
  if (Array.isArray(fields.points)) {
    fields.points = fields.points.map((point: unknown) =>
      isFields(point) ? withStandardKeys(point) : point,
    );
  }
  const keys = curveFields();
  const likeliest = greatest(
    PROBE_MODELS,
    (model) => Object.keys(fields).filter((key) => key in keys[model]).length,
  );
  const { model } = validate(
    z.object({ model: z.enum(PROBE_MODELS) }),
    { model: standardModel(fields.model) ?? likeliest },
    subject,
  );
  validate(schemaOf(model), { ...fields, model }, subject);
  const points = model === "table" && { points: (fields.points as Fields[]).map(libraryConstants) };
  return { model, ...libraryConstants(fields), ...points };
}

function temperaturesFrom(fields: Fields) {
  const { model, calibrations } = validate(
    temperaturesFileSchema(z.looseObject({})),
    { ...fields, model: standardModel(fields.model) },
    SUBJECT,
  );
  const shared = model === "by-temperature" ? undefined : model;
  return {
    model: "by-temperature",
    ...libraryConstants(fields),
    calibrations: calibrations.map((each, index) =>
      curveFrom(
        { model: shared, ...withStandardKeys(each as Fields) },
        calibrationSchema,
        `${SUBJECT}'s calibration ${index + 1}`,
      ),
    ),
  };
}

/** The probe that a YAML or JSON document describes. */
export function probeFromDocument(document: unknown): Probe {
  const fields = withStandardKeys(validate(z.looseObject({}), document, SUBJECT));
  if (typeof fields.formatVersion === "string") fields.formatVersion = Number(fields.formatVersion);
  refuseNewerFormat(fields.formatVersion, PROBE_FORMAT_VERSION, SUBJECT);
  if (typeof fields.weighting === "string") fields.weighting = fields.weighting.toLowerCase();
  const probe =
    "calibrations" in fields
      ? temperaturesFrom(fields)
      : curveFrom(fields, curveFileSchema, SUBJECT);
  return checkProbe({ ...probe, ...("weighting" in fields && { weighting: fields.weighting }) });
}

function writtenConstants(values: object): Fields {
  const constants = Object.entries(values).filter(
    ([name, value]) => Object.hasOwn(CONSTANTS, name) && value !== undefined,
  );
  return Object.fromEntries(
    constants.map(([name, value]) => {
      const { key, quantity } = CONSTANTS[name];
      const number = significant(inWrittenUnit(value as number, quantity), 10);
      return [key, quantity.unit ? `${number} ${quantity.unit}` : number];
    }),
  );
}

function writtenCurve(curve: ProbeCurve): Fields {
  const points = curve.model === "table" && {
    points: curve.points.map(({ po2MmHg, lifetimeSeconds }) =>
      writtenConstants({ po2MmHg, lifetimeSeconds }),
    ),
  };
  return { model: curve.model ?? "linear", ...writtenConstants(curve), ...points };
}

/** The earliest that holds the probe, so that older releases open what they can and refuse the rest. */
function formatVersionOf(probe: Probe): number {
  if (probe.model === "by-temperature" || probe.model === "power") return 2;
  return probe.temperatureCelsius === undefined && Object.keys(protocolOf(probe)).length === 0
    ? 1
    : 2;
}

/** The text of a probe file in YAML, to ten significant digits. */
export function formatProbe(
  probe: Probe,
  { name, notes }: { name?: string | undefined; notes?: string | undefined } = {},
): string {
  const checked = checkProbe(probe);
  return stringify({
    formatVersion: formatVersionOf(checked),
    name,
    notes,
    ...writtenConstants(protocolOf(checked)),
    weighting: checked.weighting,
    ...(checked.model === "by-temperature"
      ? { calibrations: checked.calibrations.map(writtenCurve) }
      : writtenCurve(checked)),
  });
}
