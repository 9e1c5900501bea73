// The steps that `estimateOxygen` and `estimateLifetime` share.
import { greatest } from "d3-array";
import type { Remarks } from "../core/finding.js";
import { Findings } from "../core/findings.js";
import type { Stack } from "../core/images.js";
import { option } from "../core/message.js";
import type { Compute } from "../workers/compute.js";
import { checkImage, requirePositive } from "./check.js";
import { needsComponents } from "./components/field.js";
import { measureComponents } from "./components/measure.js";
import { responseFrom } from "./components/given-response.js";
import { measureDecays } from "./decays/measure.js";
import { makeMaps } from "./maps.js";
import { MESSAGES, type LifetimeFindings } from "./messages.js";
import type { MeasuredStack, PooledFit } from "./model.js";
import type { LifetimeOptions, OxygenMapName } from "./options.js";
import { measurePhases } from "./phases/measure.js";
import { calibrationFrom } from "./phases/reference.js";
import type { Probe } from "./probes/index.js";
import { poolRegions } from "./regions/pooled.js";
import type { Selection } from "./regions/selection.js";
import { lifetimeStatistics, withoutEstimate } from "./regions/statistics.js";
import { reportMisfit } from "./regions/verdict.js";
import type { Analysis, Calibration, EnFaceStack, Maps, Settings } from "./results.js";
import { smoothingSettings, unusedOptions } from "./smoothing/index.js";

type Options = LifetimeOptions<OxygenMapName>;

/** A measured and calibrated stack. Ask for its fits first: making the maps uses it up. */
export interface Analysed {
  analysis: Omit<Analysis, keyof Remarks>;
  findings: LifetimeFindings;
  fit(regions: readonly Uint32Array[]): Promise<PooledFit[]>;
  maps(names: ReadonlySet<keyof Maps>, probe?: Probe): Promise<Partial<Maps>>;
}

/** Sections were cleaned and aligned one by one, and their sums may pass any camera's range. */
const DONE_BY_SECTION = {
  dark: 0,
  blank: undefined,
  saturation: Infinity,
  isMosaic: true,
} as const;
/** The result has the curves of the field and of this many regions. */
const MAX_REGION_CURVES = 256;

function settingsOf(options: Options, calibration?: Calibration): Settings {
  const { reverse = false, phaseOffsetDegrees, dark = 0, force = false, pixelAspect = 1 } = options;
  const { fading = "auto", align = "auto", skipFrames = [] } = options;
  const known = calibration ?? options.reference ?? options.irf;
  return {
    reverse,
    ...(phaseOffsetDegrees !== undefined && { phaseOffsetDegrees }),
    ...(known?.lifetimeSeconds !== undefined && {
      referenceLifetimeSeconds: known.lifetimeSeconds,
    }),
    dark: typeof dark === "number" ? dark : "frame",
    ...(options.blank && { blank: true }),
    ...(options.components !== undefined && { components: options.components }),
    fading,
    align,
    skipFrames: [...skipFrames],
    force,
    pixelAspect: requirePositive("pixelAspect", pixelAspect),
    smoothing: smoothingSettings(options),
  };
}

function reportEmptyField({ field, projection }: MeasuredStack, findings: LifetimeFindings): void {
  if (projection.survey.usable === 0) findings.warn("no-usable-pixel");
  else if (Number.isNaN(field.lifetimeSeconds)) findings.warn("no-signal");
  else if (field.intensity < 0) findings.warn("below-dark", { counts: -field.intensity });
}

/** A narrower range of lifetimes than this is only in the error bars. */
const MIN_TOLD_RANGE = 1.03;

function reportShortfall(
  rows: readonly (PooledFit & { name?: string })[],
  findings: LifetimeFindings,
) {
  const short = rows.flatMap(({ name, lifetimeSeconds, longestLifetimeSeconds }) =>
    longestLifetimeSeconds && longestLifetimeSeconds > MIN_TOLD_RANGE * lifetimeSeconds
      ? [{ name, lifetimeSeconds, longestLifetimeSeconds }]
      : [],
  );
  const worst = greatest(short, (row) => row.longestLifetimeSeconds / row.lifetimeSeconds);
  if (!worst) return;
  const { lifetimeSeconds, longestLifetimeSeconds } = worst;
  const names = short.flatMap(({ name }) => name ?? []);
  findings.warn("modulation-short", { names, lifetimeSeconds, longestLifetimeSeconds });
}

export async function analyseStack(
  compute: Compute,
  stack: Stack | EnFaceStack,
  options: Options,
  selections: readonly Selection[],
): Promise<Analysed> {
  const enFace = "enFace" in stack ? stack.enFace : undefined;
  const { mask, reference, decay } = options;
  const smoothing = smoothingSettings(options);
  if (mask !== undefined) checkImage(mask, stack, [option("mask")]);
  const calibration =
    enFace?.calibration ??
    (reference === undefined || decay
      ? undefined
      : await calibrationFrom(compute, reference, options));
  const settings = settingsOf(options, calibration);
  const findings = new Findings(MESSAGES, options.force);
  for (const earlier of [calibration, enFace]) findings.add(earlier?.findings ?? []);
  for (const unused of unusedOptions(options)) findings.warn("option-unused", unused);

  const plan = {
    ...options,
    ...(enFace && DONE_BY_SECTION),
    maskData: mask?.data,
    // The published methods use every pixel.
    dropsSpikes: smoothing.method === "edge",
  };
  const irf = decay && reference ? responseFrom(reference, stack) : options.irf;
  const measureFrames = needsComponents({ ...options, irf }) ? measureComponents : measureDecays;
  const measurement = decay
    ? await measureFrames(compute, stack, { ...plan, decay, irf }, findings)
    : await measurePhases(compute, stack, plan, calibration, findings);
  const { projection, field, frameMeans, corrections } = measurement;
  reportMisfit([field], findings);
  reportEmptyField(measurement, findings);

  const fit = async (regions: readonly Uint32Array[]) => {
    const fits = [];
    for (const pooled of await poolRegions(projection, regions)) {
      fits.push({ ...measurement.fit(pooled), usedPixels: pooled.pixels });
      await compute.pacer.checkpoint();
    }
    return fits;
  };
  const fits = await fit(selections.map(({ pixels }) => pixels));
  const rows = selections.map(({ name, kind, pixels }, index) => ({
    ...fits[index],
    name,
    label: { name, kind, pixels: pixels.length, usedPixels: fits[index].usedPixels },
  }));
  // The field has passed, so one region's misfit costs only its own row.
  const regional = new Findings(MESSAGES, true);
  const failed = reportMisfit(rows, regional, options.force);
  findings.add(regional.list);
  reportShortfall(rows.some((row) => row.longestLifetimeSeconds) ? rows : [field], findings);

  const pixels = stack.width * stack.height;
  const whole = {
    name: "field",
    kind: "field",
    pixels,
    usedPixels: projection.survey.usable,
  } as const;
  for (const section of enFace?.sections ?? []) corrections.clippedPixels += section.clippedPixels;
  return {
    findings,
    fit,
    maps: (names, probe) => makeMaps(measurement, { names, smoothing, probe }),
    analysis: {
      field: lifetimeStatistics(whole, field),
      regions: rows.map((row) =>
        lifetimeStatistics(row.label, failed.has(row) ? withoutEstimate(row) : row),
      ),
      ...measurement.decayModel,
      frameMeans,
      curves: [{ name: "field", curve: field.curve }, ...rows.slice(0, MAX_REGION_CURVES)].map(
        ({ name, curve }) => ({ name, ...curve }),
      ),
      corrections,
      settings: { ...measurement.timing, ...settings, ...(enFace && { enFace: enFace.band }) },
    },
  };
}
