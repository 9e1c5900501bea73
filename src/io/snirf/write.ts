import { range } from "d3-array";
import type { Group } from "h5wasm";
import { LumitauError } from "../../core/errors.js";
import { timesPowerOfTen } from "../../core/units.js";
import type { Curves } from "../../tomography/curves/types.js";
import type { Point } from "../../tomography/setup/types.js";
import type { FibreLayout } from "../curves/types.js";
import { writeHdf5 } from "../hdf5/file.js";
import type { WriteStep } from "../hdf5/library.js";
import { BAND_GROUPS, GATED_AMPLITUDE } from "./channels.js";
import { relativeWidths } from "./gates.js";

/** What a SNIRF file records beside the curves. */
export interface SnirfOptions extends FibreLayout {
  /** If it is not known, the file gives 0. */
  wavelengthNm?: number;
  /** Stops the writing, which takes seconds for thousands of values. */
  signal?: AbortSignal;
}

/** SNIRF 1.1 has a group for each channel, of about 2 kB, and the file is made in memory. */
const MAX_WRITTEN_CHANNELS = 2 ** 18;

const TAGS = {
  SubjectID: "unknown",
  MeasurementDate: "unknown",
  MeasurementTime: "unknown",
  LengthUnit: "mm",
  TimeUnit: "s",
  FrequencyUnit: "Hz",
};

function writeDoubles(group: Group, name: string, data: ArrayLike<number>, shape = [data.length]) {
  group.create_dataset({ name, data: Float64Array.from(data), shape, dtype: "<d" });
}

function writePoints(probe: Group, role: string, points: Point[]): void {
  const axes = points[0].length;
  writeDoubles(probe, `${role}Pos${axes}D`, points.flat(), [points.length, axes]);
  // The format's validator checks the channels' indices against the labels.
  const labels = points.map((_, index) => `${role[0].toUpperCase()}${index + 1}`);
  probe.create_dataset({ name: `${role}Labels`, data: labels });
}

function channelSteps({ timesNs, pairs, values }: Curves): WriteStep[] {
  const pairOf = (channel: number) => pairs[Math.floor(channel / timesNs.length)];
  const fields = Object.entries({
    sourceIndex: (channel: number) => pairOf(channel).source,
    detectorIndex: (channel: number) => pairOf(channel).detector,
    wavelengthIndex: () => 1,
    dataType: () => GATED_AMPLITUDE,
    dataTypeIndex: (channel: number) => (channel % timesNs.length) + 1,
  });
  const writeGroups =
    (start: number): WriteStep =>
    (root) => {
      for (const channel of range(start, Math.min(start + BAND_GROUPS, values.length))) {
        const list = root.create_group(`nirs/data1/measurementList${channel + 1}`);
        for (const [name, valueAt] of fields) {
          list.create_dataset({ name, data: valueAt(channel), dtype: "<i" });
        }
      }
    };
  return range(0, values.length, BAND_GROUPS).map(writeGroups);
}

/** Curves as a gated time-domain SNIRF file of one acquisition, with delays at the gates' centres. */
export async function encodeSnirf(curves: Curves, options: SnirfOptions): Promise<Uint8Array> {
  const { timesNs, gateNs = 0, values } = curves;
  if (values.length > MAX_WRITTEN_CHANNELS) {
    const fault = `${values.length} values are past the limit of ${MAX_WRITTEN_CHANNELS} for SNIRF.`;
    throw new LumitauError("too-large", `${fault} Write CSV instead.`);
  }
  const widthsNs = typeof gateNs === "number" ? timesNs.map(() => gateNs) : gateNs;
  const relative = relativeWidths(widthsNs);
  const gathered = values.map((mean, index) => mean * relative[index % timesNs.length]);
  const toSeconds = (ns: number) => timesPowerOfTen(ns, -9);
  const writeRecording: WriteStep = (root) => {
    root.create_dataset({ name: "formatVersion", data: "1.1" });
    const recording = root.create_group("nirs");
    const tags = recording.create_group("metaDataTags");
    for (const [name, data] of Object.entries(TAGS)) tags.create_dataset({ name, data });

    const probe = recording.create_group("probe");
    writeDoubles(probe, "wavelengths", [options.wavelengthNm ?? 0]);
    writeDoubles(probe, "timeDelays", timesNs.map(toSeconds));
    writeDoubles(probe, "timeDelayWidths", widthsNs.map(toSeconds));
    writePoints(probe, "source", options.sourcesMm);
    writePoints(probe, "detector", options.detectorsMm);

    const data = recording.create_group("data1");
    writeDoubles(data, "dataTimeSeries", gathered, [1, gathered.length]);
    writeDoubles(data, "time", [0]);
  };
  return writeHdf5([writeRecording, ...channelSteps(curves)], options.signal);
}
