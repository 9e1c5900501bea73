// ImageJ describes a stack in lines of key=value.
import { countValues, type AxisExtent } from "../arrays/stored-array.js";
import { damaged } from "../binary.js";
import { readingNote } from "../messages.js";
import { micrometresOf, pixelSizeOf, secondsOf, type PageLayout } from "./layout.js";

const MAX_LINES = 1000;

/** `resolution` is in pixels for each of the description's units, along x and y. */
export function imageJLayout(description: string, pages: number, resolution: number[]): PageLayout {
  const fields = new Map(
    description.split("\n", MAX_LINES).map((line) => line.trim().split("=", 2) as [string, string]),
  );
  const numberOf = (key: string, fallback: number) => Number(fields.get(key) ?? fallback);
  const countOf = (key: string, fallback = 1) => {
    const count = numberOf(key, fallback);
    if (Number.isSafeInteger(count) && count > 0) return count;
    throw damaged(`its ImageJ description has no valid number of ${key}`);
  };
  const axes: Record<string, AxisExtent> = {
    c: { name: "channel", length: countOf("channels") },
    z: { name: "z", length: countOf("slices") },
    t: { name: "time", length: countOf("frames") },
  };
  const order =
    /^(czt|ctz|zct|ztc|tcz|tzc)$/.exec(fields.get("order")?.toLowerCase() ?? "")?.[0] ?? "czt";
  const named = Array.from(order, (letter) => axes[letter]).toReversed();
  const images = countOf("images", Math.max(pages, countValues(named)));
  // Other programs keep the description when they add pages.
  const planes = Math.max(pages, images);
  const unit = fields.get("unit") ?? "";
  const [xMicrometres, yMicrometres] = [unit, fields.get("yunit") ?? unit].map((each, i) =>
    micrometresOf(1 / resolution[i], each),
  );
  const offsetBinary =
    numberOf("cf", NaN) === 0 && numberOf("c0", 0) === -32768 && numberOf("c1", 0) === 1;
  return {
    extents: countValues(named) === planes ? named : [{ length: planes }],
    calibration: {
      pixelSize: pixelSizeOf(xMicrometres, yMicrometres),
      zStepMicrometres: micrometresOf(numberOf("spacing", NaN), fields.get("zunit") ?? unit),
      timeStepSeconds: secondsOf(numberOf("finterval", NaN), fields.get("tunit") ?? "s"),
    },
    offsetBinary,
    findings: fields.has("cf") && !offsetBinary ? [readingNote("imagej-calibration-ignored")] : [],
  };
}
