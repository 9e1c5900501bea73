import * as z from "zod";
import { LumitauError } from "../../core/errors.js";
import { refuseNewerFormat, validate } from "../../core/validate.js";
import { asciiOf } from "../../io/binary.js";
import { readDocument } from "../../io/document.js";
import { setupFileSchema } from "../../io/setup.js";
import type { Source } from "../../io/source.js";
import { MEBIBYTE, readText } from "../../io/text.js";
import { SMOOTHING_METHODS } from "../../lifetime/smoothing/settings.js";
import { EXAMPLE_NAMES } from "../project/files.js";
import { SCREEN_NAMES, type ScreenName } from "../project/project.js";
import { optionOf } from "../project/roles.js";
import { hasContent, SETTINGS_FORMAT_VERSION, SETTINGS_PROGRAM } from "../project/saving.js";
import { filesIn, type Choices } from "../project/session.js";

const MAX_BYTES = 256 * MEBIBYTE;
const SUBJECT = "The settings file";
/** ImageJ's coordinates end here. */
const MAX_COORDINATE = 60_000;

function savedSchema() {
  const settings = z.record(z.string(), z.string());
  const inputs = {
    paths: z.array(z.string()),
    shown: z.string().optional(),
    row: z.int().min(0).optional(),
    manifest: z.string().optional(),
    settings,
    isExample: z.boolean().optional(),
    setAside: z.array(z.string()).optional(),
  };
  const coordinate = z.int().min(0).max(MAX_COORDINATE);
  const region = z.strictObject({
    name: z.string(),
    type: z.enum(["rectangle", "oval", "polygon"]),
    points: z
      .array(z.tuple([coordinate, coordinate]))
      .min(2)
      .max(MAX_COORDINATE),
  });
  // It becomes a path in an exported zip.
  const madePath = z.string().refine((path) => !/^[\\/]|(^|[\\/])\.\.|^[a-z]:|^$/i.test(path));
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
    probe: z.strictObject(inputs).optional(),
    unmix: z.strictObject(inputs).optional(),
    unused: z.array(z.string()).default([]),
    examples: z.array(z.enum(EXAMPLE_NAMES)).max(EXAMPLE_NAMES.length).default([]),
    made: z.array(z.strictObject({ path: madePath, base64: z.base64() })).default([]),
  });
}

function requireKnownFlags({ settings }: Choices, screen: ScreenName): void {
  const unknown = Object.keys(settings).find((slot) => !optionOf({ screen, slot }));
  if (unknown === undefined) return;
  throw new LumitauError(
    "invalid-input",
    `${SUBJECT} has the unknown setting "${unknown}". Remove it.`,
  );
}

/** In format 1, a stack that was made the reference stayed among the acquisitions. */
function fromFormat1(choices: Choices, screen: ScreenName): Choices {
  const companions = filesIn({ ...choices, paths: [] }, screen).map(({ path }) => path);
  const paths = choices.paths?.filter(
    (path) => path === choices.shown || !companions.includes(path),
  );
  return paths ? { ...choices, paths } : choices;
}

/** Saved settings may hold simulated curves, and so be larger than other documents may. */
export async function readAnyDocument(source: Source): Promise<unknown> {
  const head = asciiOf(await source.read(0, 200));
  if (!head.includes(JSON.stringify(SETTINGS_PROGRAM))) return readDocument(source);
  const text = await readText(source, MAX_BYTES);
  try {
    return JSON.parse(text) as unknown;
  } catch {
    // It says where the fault lies.
    return readDocument(source);
  }
}

export function checkSavedSettings(document: unknown) {
  const { formatVersion = 1 } = Object(document) as { formatVersion?: unknown };
  refuseNewerFormat(formatVersion, SETTINGS_FORMAT_VERSION, SUBJECT);
  const saved = validate(savedSchema(), document, SUBJECT);
  const choices: Partial<Record<ScreenName, Choices>> = {};
  for (const screen of SCREEN_NAMES) {
    const part = saved[screen];
    if (!part || !hasContent(part)) continue;
    requireKnownFlags(part, screen);
    choices[screen] = formatVersion === 1 ? fromFormat1(part, screen) : part;
  }
  return { choices, unused: saved.unused, examples: saved.examples, made: saved.made };
}
