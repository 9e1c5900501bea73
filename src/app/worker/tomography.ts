// The work of the Tomography screen. A result comes with its files, so an export need not run it again.
import type { TimedCourse } from "../../reports/dot/courses.js";
import { fitOutputs } from "../../commands/dot/fit-outputs.js";
import { fitAcquisition } from "../../commands/dot/fit.js";
import type { MapGeometry, Units } from "../../reports/dot/geometry.js";
import { coefficientMaps, limitMaps, sensitivityMap } from "../../reports/dot/image-figures.js";
import { imageOutputs, imageRecord } from "../../commands/dot/image-outputs.js";
import { loadByDistances, loadMeasurement } from "../../commands/dot/inputs.js";
import { isFlat } from "../../commands/dot/layout.js";
import { DotFindings } from "../../commands/dot/messages.js";
import { FIT_OPTIONS, RECONSTRUCT_OPTIONS } from "../../commands/dot/options.js";
import { placeFits, ratePairs, type PlacedFit, type RatedPair } from "../../reports/dot/pairs.js";
import { bulkRecord, type BulkRecord, type Headline } from "../../commands/dot/record.js";
import { loadSeries } from "../../commands/dot/series-inputs.js";
import { seriesHeadlines, seriesOutputs } from "../../commands/dot/series-outputs.js";
import { fitSeries } from "../../commands/dot/series.js";
import type { ShownMap } from "../../reports/dot/slice-figures.js";
import { counted } from "../../commands/info/description.js";
import { jobFiles } from "../../commands/job.js";
import type { Finding } from "../../core/finding.js";
import { pairName, type Curves } from "../../tomography/curves/types.js";
import type { Bulk, Misfit } from "../../tomography/fit/results.js";
import { reconstructMedium } from "../../tomography/image/reconstruct.js";
import type { Iterate, Step } from "../../tomography/image/results.js";
import type { TaskContext } from "../tasks/protocol.js";
import type { Work } from "../project/files.js";
import { isSeries } from "../tomography/analyses.js";
import { TOMOGRAPHY_OPTIONS } from "../tomography/options.js";
import { jobContextOf } from "./job-context.js";
import { mediumOf, type MediumView } from "./medium.js";
import { collect, type Outputs } from "./outputs.js";

const UPDATE_MILLISECONDS = 120;

export interface MeasuredCurves {
  units: Units;
  curves: Curves;
  /** For each pair, in the unit of length. */
  distances: number[];
  reference?: Curves;
}

/** What was read, before any fit. */
export interface CurvesView {
  findings: Finding[];
  /** Such as `30 pairs, 40 bins`. */
  contents: string;
  /** A setup's starting guess. */
  medium?: MediumView;
  /** Of one acquisition. */
  measured?: MeasuredCurves;
}

/** An image on its way. */
export interface Unfinished {
  medium: MediumView;
  history: Step[];
  pairs: Pick<RatedPair, "name" | "distance" | "misfit">[];
}

/** A layer or a region. Of an image's region, the ± is the map's spread in it. */
export type NamedBulk = BulkRecord & { name: string };

interface OfCurves {
  units: Units;
  wavelengthNm?: number;
  bulk: Bulk;
  misfit: Misfit;
  pairs: RatedPair[];
  parts: NamedBulk[];
  outputs: Outputs;
}

export interface FitSolution extends OfCurves {
  kind: "bulk" | "layers" | "regions";
  pairFits: PlacedFit[];
}

export interface ImageSolution extends OfCurves {
  kind: "image";
  geometry: MapGeometry;
  maps: ShownMap[];
  history: Step[];
}

export interface CourseSolution {
  kind: "course";
  units: Units;
  courses: TimedCourse[];
  /** Those that have a course at any wavelength, nearest first. */
  pairs: { name: string; distance: number }[];
  hasHaemoglobin: boolean;
  headlines: Headline[];
  outputs: Outputs;
}

export type TomographyResult = FitSolution | ImageSolution | CourseSolution;

async function viewSeries(work: Work, { run }: TaskContext): Promise<CurvesView> {
  const findings = new DotFindings();
  const { all } = await loadSeries(jobContextOf(FIT_OPTIONS, work, run), findings);
  const [{ series, setup }] = all;
  const wavelengths = all.flatMap(({ series: { wavelengthNm } }) => wavelengthNm ?? []);
  const contents = [
    counted(series.timesS.length, "acquisition"),
    counted(series.pairs.length, "pair"),
    ...(wavelengths.length > 0 ? [`${wavelengths.join(" and ")} nm`] : []),
  ].join(", ");
  const medium = "domain" in setup ? await mediumOf(work.job.inputs[0], setup) : undefined;
  return { findings: findings.list, contents, medium };
}

export async function viewCurves(work: Work, context: TaskContext): Promise<CurvesView> {
  const { inputs, values, open, run } = jobContextOf(TOMOGRAPHY_OPTIONS, work, context.run);
  if (values.series) return viewSeries(work, context);
  const load = isFlat(values) ? loadByDistances : loadMeasurement;
  const { setup, layout, curves, options, findings } = await load(inputs, values, open, run.signal);
  const distances = curves.pairs.map((pair) => layout.distanceOf(pair));
  return {
    findings: findings.list,
    contents: `${counted(curves.pairs.length, "pair")}, ${counted(curves.timesNs.length, "bin")}`,
    medium: "domain" in setup ? await mediumOf(inputs[0], setup) : undefined,
    measured: { units: layout.units, curves, distances, reference: options.reference },
  };
}

async function fit(work: Work, { run }: TaskContext): Promise<FitSolution> {
  const {
    measurement,
    fit: found,
    regions,
  } = await fitAcquisition(jobContextOf(FIT_OPTIONS, work, run));
  const { layout, curves } = measurement;
  const layers = found.layers?.map((layer, index) => ({
    name: index === 0 ? "Top" : "Deep",
    ...bulkRecord(layer),
  }));
  return {
    kind: regions ? "regions" : layers ? "layers" : "bulk",
    units: layout.units,
    wavelengthNm: curves.wavelengthNm,
    bulk: found.bulk,
    misfit: found.misfit,
    pairs: ratePairs(layout, found.pairs),
    pairFits: placeFits(layout, found.pairFits),
    parts: regions?.summary.regions ?? layers ?? [],
    outputs: await collect(jobFiles(work.job, fitOutputs(measurement, found, regions), run)),
  };
}

async function followChanges(work: Work, { run }: TaskContext): Promise<CourseSolution> {
  const found = await fitSeries(jobContextOf(FIT_OPTIONS, work, run));
  const distances = new Map(
    found.courses.flatMap(({ course, layout }) =>
      course.pairs.map((pair) => [pairName(pair), layout.distanceOf(pair)] as const),
    ),
  );
  const pairs = Array.from(distances, ([name, distance]) => ({ name, distance }));
  return {
    kind: "course",
    units: found.courses[0].layout.units,
    courses: found.courses.map(({ wavelengthNm, timesS, course }) => ({
      wavelengthNm,
      timesS,
      course,
    })),
    pairs: pairs.sort((a, b) => a.distance - b.distance),
    hasHaemoglobin: found.unmix !== undefined,
    headlines: seriesHeadlines(found.courses),
    outputs: await collect(jobFiles(work.job, seriesOutputs(found), run)),
  };
}

async function reconstruct(work: Work, context: TaskContext<Unfinished>): Promise<ImageSolution> {
  const { inputs, values, open, run } = jobContextOf(RECONSTRUCT_OPTIONS, work, context.run);
  const measurement = await loadMeasurement(inputs, values, open, run.signal);
  const { name, setup, layout, curves, options } = measurement;
  const { geometry } = await mediumOf(inputs[0], setup);
  const history: Step[] = [];
  let lastUpdate = -Infinity;
  const onIteration = ({ mua, musp, pairs, ...step }: Iterate) => {
    history.splice(step.iteration, Infinity, step);
    if (performance.now() - lastUpdate < UPDATE_MILLISECONDS) return;
    lastUpdate = performance.now();
    const rated = pairs.map((pair) => ({
      name: pairName(pair),
      distance: layout.distanceOf(pair),
      misfit: pair.misfit,
    }));
    context.update({ medium: { geometry, mua, musp }, history, pairs: rated });
  };
  const found = await reconstructMedium(setup, curves, { ...options, ...run, onIteration });
  const record = await imageRecord(measurement, found);
  return {
    kind: "image",
    units: layout.units,
    wavelengthNm: curves.wavelengthNm,
    bulk: found.bulk,
    misfit: found.misfit,
    pairs: ratePairs(layout, found.pairs),
    parts: record.regions.map((region) => ({
      ...region,
      muaSd: region.muaSpread,
      muspSd: region.muspSpread,
    })),
    geometry,
    maps: [
      ...coefficientMaps(found, record, name),
      ...(await limitMaps(found, record, name)),
      sensitivityMap(found, record, name),
    ],
    history: found.history,
    outputs: await collect(jobFiles(work.job, imageOutputs(measurement, found), run)),
  };
}

/** Runs `dot fit` or `dot reconstruct`. */
export function solveTomography(
  work: Work,
  context: TaskContext<Unfinished>,
): Promise<TomographyResult> {
  if (work.job.command === "dot reconstruct") return reconstruct(work, context);
  return (isSeries(work.job.settings) ? followChanges : fit)(work, context);
}
