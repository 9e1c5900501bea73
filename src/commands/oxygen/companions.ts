// The files that go with a stack: its dark frames, reference, blank, mask, regions and probe.
import { LumitauError } from "../../core/errors.js";
import { sentenceOf, type Finding } from "../../core/finding.js";
import type { Image, NumericArray, Region, Stack } from "../../core/images.js";
import { option, words } from "../../core/message.js";
import { readImage } from "../../io/image.js";
import { readRegions } from "../../io/regions.js";
import { openSeries, type Series, type SeriesOptions } from "../../io/series.js";
import { areClose } from "../../io/timing.js";
import { applyProbe, checkProbe, type Probe } from "../../lifetime/probes/index.js";
import { openFile } from "../open-file.js";
import type { Open } from "../open.js";
import { isCounterName } from "../reading-options.js";
import { OxygenFindings } from "./messages.js";
import type { OxygenValues } from "./options.js";

interface Size {
  width: number;
  height: number;
}

type Role = "dark" | "reference" | "blank";

/** What the readers here share. */
export interface Reading {
  /** The stack's. */
  path: string;
  values: OxygenValues;
  open: Open;
  findings: OxygenFindings;
}

function requireSize(path: string, name: string, found: Size, needed: Size): void {
  if (found.width === needed.width && found.height === needed.height) return;
  const sizes = words`It is ${found.width}×${found.height} pixels, but ${option(name)} must be ${needed.width}×${needed.height}`;
  throw new LumitauError("invalid-input", words`${sizes}, as this stack needs.`, { subject: path });
}

/** Files that are named by their uneven phases or delays have gaps, and the list of those counts them. */
export function allowsGaps({ force, phases, gateTimes }: OxygenValues): boolean {
  return force === true || (phases ?? gateTimes) !== undefined;
}

const endingOf = (path: string) => /\.(\w{1,3})\w*$/.exec(path.toLowerCase())?.[1];

/** The stack's reading flags count for another file too, as far as they suit that file. */
async function openLikeStack(path: string, flags: SeriesOptions, stack: Reading): Promise<Series> {
  const sources = await stack.open(path);
  const { channel, framesPerPoint, force } = flags;
  const sums = isCounterName(path) && { bins: flags.bins, scansPerPoint: flags.scansPerPoint };
  // Axes describe one program's habit, and would transpose a file from another.
  const axesChoices =
    endingOf(path) === endingOf(stack.path)
      ? [flags.axes, flags.axes?.replace(/[^xy]/gi, ""), undefined]
      : [undefined, flags.axes];
  for (const axes of new Set(axesChoices)) {
    for (const dataset of new Set([flags.dataset, undefined])) {
      try {
        return await openSeries(sources, {
          axes,
          dataset,
          channel,
          framesPerPoint,
          force,
          ...sums,
        });
      } catch (error) {
        if (!(error instanceof LumitauError)) throw error;
      }
    }
  }
  return openSeries(sources, { framesPerPoint, force, ...sums });
}

/** The ways in which two decays were not taken alike. */
function differencesOf(role: Role, own: Series, stack: Series): string[] {
  const [a, b] = [own.timing, stack.timing];
  if (a?.gateTimesSeconds && b?.gateTimesSeconds && role !== "dark")
    return areClose(a.gateTimesSeconds, b.gateTimesSeconds) ? [] : ["gate times"];
  if (!a?.binWidthSeconds || !b?.binWidthSeconds) return [];
  const differences = {
    "bin width": Math.abs(a.binWidthSeconds / b.binWidthSeconds - 1) > 1e-3,
    channel: (own.channel ?? 1) !== (stack.channel ?? 1),
    // A reference's brightness does not count.
    "number of scans": role !== "reference" && a.summedScans !== b.summedScans,
  };
  return Object.entries(differences).flatMap(([name, differs]) => (differs ? [name] : []));
}

/** A reference or a blank is read at the stack's phases, so other ones would turn the result. */
function requireSamePhases(name: Role, own: Series, stack: Series, { values, findings }: Reading) {
  const { phasesDegrees } = own.timing ?? {};
  if (!phasesDegrees || values.delay !== undefined || own.frames !== stack.frames) return;
  const stackDegrees =
    stack.timing?.phasesDegrees ??
    values.phases ??
    phasesDegrees.map((_, frame) => (360 * frame) / stack.frames);
  if (areClose(phasesDegrees, stackDegrees)) return;
  const refusals = new OxygenFindings(values.force);
  refusals.refuse("companion-phases-differ", { name, phasesDegrees, stackDegrees });
  findings.add(refusals.list);
}

/** Dark frames, a reference or a blank, which must be as large as the frames of `stack`. */
async function openFrames(
  role: Role,
  path: string,
  stack: Series,
  reading: Reading,
): Promise<Series> {
  const { values, findings } = reading;
  const flags =
    role === "dark"
      ? { ...values, framesPerPoint: undefined, force: true }
      : { ...values, force: allowsGaps(values) };
  const series = await openLikeStack(path, flags, reading);
  requireSize(path, role, series, stack);
  if (role !== "dark") requireSamePhases(role, series, stack, reading);
  const differences = differencesOf(role, series, stack);
  if (differences.length > 0) findings.warn("companion-unlike", { name: role, differences });
  findings.add(
    series.findings.filter(({ severity }) => severity === "warning"),
    path,
  );
  return series;
}

function firstPointOf(series: Series, path: string, { findings }: Reading): Promise<Stack> {
  const own = new OxygenFindings();
  if (series.points > 1) own.note("first-point-used", { points: series.points });
  findings.add(own.list, path);
  return series.readPoint(0);
}

export async function readFrames(
  role: Exclude<Role, "blank">,
  path: string,
  stack: Series,
  reading: Reading,
): Promise<Stack> {
  return firstPointOf(await openFrames(role, path, stack, reading), path, reading);
}

/** Gives the blank of each point. One with the stack's own points, such as its depths, follows it. */
export async function openBlank(
  path: string,
  stack: Series,
  reading: Reading,
): Promise<(point: number) => Promise<Stack>> {
  const { values, findings } = reading;
  const blank = await openFrames("blank", path, stack, reading);
  if (values.enFace && blank.points > 1) {
    throw findings.error("invalid-input", "blank-has-sections", { sections: blank.points });
  }
  const isPaired = blank.points > 1 && blank.points === stack.points;
  findings.note("blank-subtracted", { path, isPaired });
  if (isPaired) return blank.readPoint;
  const first = await firstPointOf(blank, path, reading);
  return () => Promise.resolve(first);
}

export async function readMask(
  path: string,
  { width, height }: Size,
  { open, findings }: Reading,
): Promise<Image<NumericArray>> {
  const sources = await open(path);
  const onWarning = (_: string, warning: Finding) => findings.add([warning], path);
  if (sources.length === 1 && !/\.(roi|zip)$/i.test(sources[0].name)) {
    const image = await readImage(sources[0]);
    requireSize(path, "mask", image, { width, height });
    findings.add(image.findings, path);
    return image;
  }
  const data = new Uint8Array(width * height);
  for (const { pixels } of await readRegions(sources, { width, height, onWarning })) {
    for (const pixel of pixels) data[pixel] = 1;
  }
  return { data, width, height };
}

export async function readNamedRegions(
  path: string,
  { width, height }: Size,
  { values, open, findings }: Reading,
): Promise<Region[]> {
  const onWarning = (_: string, warning: Finding) => findings.add([warning], path);
  return readRegions(await open(path), { width, height, names: values.regionNames, onWarning });
}

function linearProbe(tau0Seconds: number, kq: number | undefined): Probe {
  try {
    return checkProbe({ tau0Seconds, kq });
  } catch (cause) {
    if (!(cause instanceof LumitauError)) throw cause;
    // Typed constants are usage, where a file's would be input.
    throw new LumitauError("invalid-option", sentenceOf(cause.findings[0]), { cause });
  }
}

/** The probe from its file or from its two constants, if either is given. */
export async function probeOf(values: OxygenValues, open: Open): Promise<Probe | undefined> {
  const { probe: path, tau0, kq } = values;
  if (path === undefined) return tau0 === undefined ? undefined : linearProbe(tau0, kq);
  // Its parsers are slow to load.
  const { readProbe } = await import("../../io/probe/index.js");
  const probe = await readProbe(await openFile(open, path));
  // A temperature that the probe lacks stops the job before its data are read.
  applyProbe({ probe, temperatureCelsius: values.temperature, force: values.force });
  return probe;
}
