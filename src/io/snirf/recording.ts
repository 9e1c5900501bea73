import type { Group } from "h5wasm";
import { LumitauError } from "../../core/errors.js";
import { hdf5Reader, type Hdf5Reader } from "../hdf5/file.js";
import type { Source } from "../source.js";
import { readBlocks, type DataGroup } from "./channels.js";
import { groupIn, indexedNames, required } from "./fields.js";
import { readSnirfProbe, type SnirfProbe } from "./probe.js";

/** A SNIRF file's one recording, with all but its values in memory. */
export interface SnirfRecording {
  read: Hdf5Reader;
  holds: "gates" | "moments";
  blocks: DataGroup[];
  probe: SnirfProbe;
}

function findRecording(root: Group): Group {
  const names = indexedNames(root, "nirs");
  if (names.length <= 1) return required(groupIn(root, names[0] ?? "nirs"), root, "nirs");
  const fault = `It holds ${names.length} recordings. Save the one to use in a file of its own.`;
  throw new LumitauError("ambiguous-input", fault);
}

/** Whether an HDF5 file is SNIRF, whatever its name. */
export function holdsRecording(source: Source): Promise<boolean> {
  return hdf5Reader(source)((root) => indexedNames(root, "nirs").length > 0);
}

export async function openRecording(source: Source, signal?: AbortSignal): Promise<SnirfRecording> {
  const read = hdf5Reader(source, signal);
  const paths = await read((root) => {
    const recording = findRecording(root);
    return indexedNames(recording, "data").map((name) => `${recording.path}/${name}`);
  });
  const { holds, blocks } = await readBlocks(read, paths);
  return {
    read,
    holds,
    blocks,
    probe: await read((root) => readSnirfProbe(findRecording(root), holds)),
  };
}
