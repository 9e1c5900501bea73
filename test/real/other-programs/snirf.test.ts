import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { encodeSnirf } from "../../../src/io/index.js";
import { folderWith } from "../../support/command.js";
import { hasPython, runPython } from "./programs.js";

// It takes minutes over the large file.
describe.runIf(hasPython("snirf"))("SNIRF's own validator", { timeout: 1_800_000 }, () => {
  test.each([
    { pairs: 1, gates: 3, axes: 2, wavelengthNm: undefined },
    { pairs: 4, gates: 4100, axes: 3, wavelengthNm: 830 },
  ])("passes $pairs curves of $gates gates", async ({ pairs, gates, axes, wavelengthNm }) => {
    const curves = {
      timesNs: Float64Array.from(range(gates), (gate) => (gate + 1) / 100),
      pairs: range(pairs).map((pair) => ({ source: 1, detector: pair + 1 })),
      values: Float64Array.from(range(pairs * gates), Math.sqrt),
    };
    const [source, ...detectorsMm] = range(pairs + 1).map((i) => [10 * i, 0, 0].slice(0, axes));
    const folder = folderWith();
    const bytes = await encodeSnirf(curves, { sourcesMm: [source], detectorsMm, wavelengthNm });
    writeFileSync(join(folder, "curves.snirf"), bytes);
    runPython("validate_snirf.py", folder);
    expect(JSON.parse(readFileSync(join(folder, "found.json"), "utf8"))).toEqual({
      "curves.snirf": { isValid: true, complaints: [] },
    });
  });
});
