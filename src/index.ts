export { LumitauError, type ErrorCode } from "./core/errors.js";
export type { Finding, Remarks } from "./core/finding.js";
export type { Message, OptionName } from "./core/message.js";
export type { Image, NumericArray, PixelSize, Region, Stack, Volume } from "./core/images.js";
export type { Progress, RunOptions } from "./core/run.js";
export { oxygenFromLifetime } from "./lifetime/probes/oxygen.js";
export { probeAtTemperature } from "./lifetime/probes/temperature.js";
export type {
  CalibrationMeasurement,
  CalibrationPoint,
  LinearProbe,
  PowerProbe,
  Probe,
  ProbeCurve,
  ProbeModel,
  ProbeProtocol,
  TableProbe,
  TemperatureProbe,
  TwoExponentialProbe,
  TwoSiteProbe,
} from "./lifetime/probes/probe.js";
export type { Curves, InstrumentResponse, Pair, TimeWindow } from "./tomography/curves/types.js";
export type {
  Box,
  Cylinder,
  Inclusion,
  Point,
  SampledMap,
  Setup,
  Shape,
  Sphere,
  Walls,
} from "./tomography/setup/types.js";
export type { SolverOptions } from "./tomography/solvers/solver.js";
export {
  fitDecays,
  type DecayFitOptions,
  type DecayFits,
  type PointDecay,
  type PointFit,
} from "./lifetime/decays/points.js";
export {
  fitProbe,
  type CalibrationFit,
  type ProbeFit,
  type ProbeFitOptions,
  type ProbeResidual,
} from "./lifetime/probes/fit.js";
export { sumDecays } from "./lifetime/repeats/decays.js";
export { sumStacks, type SumOptions } from "./lifetime/repeats/stacks.js";
export * from "./tomography/absorbers/index.js";
export type { NoiseOptions } from "./tomography/curves/noise.js";
export {
  simulateCurves,
  type SimulatedCurves,
  type SimulateOptions,
} from "./tomography/simulate.js";
export {
  assembleEnFace,
  estimateLifetime,
  estimateOxygen,
  inspectPixel,
  prepareReference,
} from "./lifetime/index.js";
export type { SmoothingMethod, SmoothingOptions } from "./lifetime/index.js";
export type * from "./lifetime/options.js";
export type * from "./lifetime/results.js";
export { fitBulk } from "./tomography/fit/fit-bulk.js";
export { reconstructMedium } from "./tomography/image/reconstruct.js";
export { fitRegions } from "./tomography/regions/fit-regions.js";
export type * from "./tomography/regions/types.js";
export {
  fitTimeCourse,
  type TimeCourse,
  type TimeCourseOptions,
} from "./tomography/series/course.js";
export type { Course, Courses, LayerCourse } from "./tomography/series/changes.js";
export type {
  CurveSeries,
  FrameRange,
  GatedSeries,
  MomentSeries,
} from "./tomography/series/types.js";
export type * from "./tomography/fit/options.js";
export type * from "./tomography/fit/results.js";
export type * from "./tomography/image/options.js";
export type * from "./tomography/image/results.js";
export type { DecayOptions } from "./lifetime/decays/timing.js";
