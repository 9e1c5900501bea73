// FlimFast's phase stacks: a header, and then each frame after a record of its own.
import { fillRaw } from "./arrays/raw.js";
import { fillFromPieces, rowMajor, type StoredArray } from "./arrays/stored-array.js";
import { damaged, readExactly, requireBytes, viewOf } from "./binary.js";
import type { Source } from "./source.js";
import { asTyped, cycleOf } from "./timing.js";

const [HEADER_BYTES, RECORD_BYTES] = [640, 64];

export async function openFlif(source: Source): Promise<StoredArray[]> {
  const header = viewOf(await readExactly(source, 0, HEADER_BYTES, "its header"));
  const records = header.getUint16(514, true);
  const [width, height] = [520, 524].map((at) => header.getUint32(at, true));
  const frequencyHz = asTyped(1e6 * header.getFloat32(552, true));
  const pixels = width * height;
  const recordAt = (frame: number) => HEADER_BYTES + frame * (RECORD_BYTES + 2 * pixels);
  requireBytes(source, recordAt(records), "its frames");
  const phases: number[] = [];
  for (let frame = 0; frame < records; frame++) {
    const record = await readExactly(source, recordAt(frame), RECORD_BYTES, "its frames");
    phases.push(asTyped(viewOf(record).getFloat32(8, true)));
  }
  if (![frequencyHz, ...phases].every(Number.isFinite))
    throw damaged("its frequency or one of its phases is not a number");
  const frames = cycleOf(phases);
  return [
    {
      name: "",
      axes: rowMajor([
        { name: "time", length: frames && records / frames },
        { name: "frame", length: frames },
        { name: "y", length: height },
        { name: "x", length: width },
      ]),
      convention: "pages",
      pixelType: "uint16",
      timing: {
        phasesDegrees: phases.slice(0, frames),
        frequencyHz: frequencyHz > 0 ? frequencyHz : undefined,
      },
      fill: fillFromPieces(
        pixels,
        () => new Uint16Array(pixels),
        (target, frame) => {
          const offset = recordAt(frame) + RECORD_BYTES;
          return fillRaw({ source, offset, type: "uint16", littleEndian: true }, target, 0);
        },
      ),
    },
  ];
}
