import { concerning } from "../../core/errors.js";
import { baseName } from "../../core/paths.js";
import { openCounterFile } from "../../io/counters/open.js";
import { pairIn } from "../../io/curves/text.js";
import { detectFormat } from "../../io/format.js";
import { isImageName } from "../../io/frame-names.js";
import { readRois } from "../../io/roi/read.js";
import { holdsRecording } from "../../io/snirf/recording.js";
import type { Source } from "../../io/source.js";
import { subjectOf } from "../../io/sources.js";
import type { OutputFile } from "../../reports/output-file.js";
import type { JobContext, JobResult } from "../command.js";
import type { READING_OPTIONS } from "../reading-options.js";
import { describeCounterFile } from "./counters.js";
import { describeCurveFile, describeSnirf } from "./curves.js";
import type { Description } from "./description.js";
import { describeImages, describeRois } from "./images.js";
import { describeText } from "./text.js";

type Context = JobContext<typeof READING_OPTIONS>;

export async function* execute(context: Context): AsyncGenerator<OutputFile, JobResult> {
  // It writes no file.
  yield* [];
  const [path] = context.inputs;
  const sources = await context.open(path);
  const describe = sources.length === 1 ? describeFile : describeFolder;
  const description = await concerning(sources.length > 0 ? subjectOf(sources) : path, () =>
    describe(sources, context),
  );
  const {
    lines: [title, ...details],
    summary,
    findings = [],
  } = description;
  return {
    lines: [`${path}: ${title}`, ...details.map((line) => `  ${line}`)],
    summary,
    findings,
  };
}

async function describeFile(
  sources: Source[],
  { values, open, run }: Context,
): Promise<Description> {
  const [source] = sources;
  const format = await detectFormat(source);
  if (format === undefined && !isImageName(baseName(source.name)))
    return describeText(source, open);
  const counted = await openCounterFile(sources);
  if (counted) return describeCounterFile(counted, values);
  const rois = await readRois(sources);
  if (rois) return describeRois(rois);
  const isSnirf =
    format === "hdf5" && (/\.snirf$/i.test(source.name) || (await holdsRecording(source)));
  return isSnirf ? describeSnirf(source, run.signal) : describeImages(sources, values);
}

async function describeFolder(sources: Source[], { values }: Context): Promise<Description> {
  const names = sources.map(({ name }) => baseName(name));
  if (names.some((name) => pairIn(name) && !isImageName(name))) return describeCurveFile(sources);
  const holdsRois = !names.some(isImageName) && names.some((name) => /\.roi$/i.test(name));
  const rois = holdsRois ? await readRois(sources) : undefined;
  return rois ? describeRois(rois) : describeImages(sources, values);
}
