export { sourceFromBlob, sourceFromBytes, type Source } from "./source.js";
export { formatProbe, readCalibration, readProbe, type CalibrationOptions } from "./probe/index.js";
export type { PixelType } from "./arrays/pixel-types.js";
export { readImage, type StoredImage } from "./image.js";
export { encodeNifti, type NiftiOptions } from "./nifti/writer.js";
export { readRegions, type RegionOptions } from "./regions.js";
export { openSeries, type Series, type SeriesOptions } from "./series.js";
export type { FrameTiming } from "./timing.js";
export { encodeTiff, TiffWriter, type TiffOptions, type TiffPlan } from "./tiff/writer.js";
export { readVolume, type ArrayOptions, type StoredVolume } from "./volume.js";
export { readCurves, readResponse } from "./curves/read.js";
export { readCurveSeries, type SeriesReadingOptions } from "./curves/series.js";
export { formatCurves } from "./curves/text.js";
export type {
  CurveFile,
  CurveReadingOptions,
  FibreLayout,
  FrameRange,
  SeriesFile,
} from "./curves/types.js";
export { readDecayTable, type DecayTable } from "./decay-table.js";
export { readSetup, type OpenMap, type SetupFile } from "./setup.js";
export { encodeSnirf, type SnirfOptions } from "./snirf/write.js";
export { readPositions, type Positions } from "./positions.js";
