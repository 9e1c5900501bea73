// A made-up time-of-flight measurement: a disc with three inclusions, in a ring of 16 fibres.
import type { RunOptions } from "../../core/run.js";
import { formatCurves } from "../../io/curves/text.js";
import { formatSetup } from "../../io/setup-text.js";
import { formatCsv } from "../../io/table/index.js";
import { encodeTiff } from "../../io/tiff/writer.js";
import type { InstrumentResponse } from "../../tomography/curves/types.js";
import type { Setup, Sphere } from "../../tomography/setup/types.js";
import { simulateCurves } from "../../tomography/simulate.js";
import type { Example } from "./example.js";

const RADIUS_MM = 22;
const FIBRES = 16;
const PHOTONS = 4e6;
const TISSUE = { mua: 0.01, musp: 1, n: 1.4 };
const INCLUSIONS: (Sphere & { mua?: number; musp?: number })[] = [
  { shape: "disc", center: [-9, 7], radius: 4.5, mua: 0.02 },
  { shape: "disc", center: [9, 7], radius: 4.5, musp: 1.6 },
  { shape: "disc", center: [0, -10], radius: 4.5, mua: 0.005, musp: 0.7 },
];

function discSetup(medium: Setup["medium"]): Setup {
  const optodes = Array.from({ length: FIBRES }, (_, fibre) => {
    const angle = (2 * Math.PI * fibre) / FIBRES;
    return [Math.cos(angle), Math.sin(angle)].map(
      (part) => Number((RADIUS_MM * part).toFixed(2)) + 0,
    );
  });
  return {
    formatVersion: 1,
    units: { length: "mm", time: "ns" },
    domain: {
      origin: [-RADIUS_MM, -RADIUS_MM],
      size: [2 * RADIUS_MM, 2 * RADIUS_MM],
      spacing: 1,
      mask: { shape: "disc", center: [0, 0], radius: RADIUS_MM },
    },
    medium,
    optodes,
    time: { step: 0.04, count: 64, gate: 0.04 },
  };
}

/** A pulse about 110 ps wide, with a detector's slow tail. */
function response(): InstrumentResponse {
  const timesNs = Float64Array.from({ length: 100 }, (_, bin) => (bin + 1) / 100);
  const values = timesNs.map((ns) => {
    const late = ns - 0.25;
    const tail = (0.05 * Math.exp(-late / 0.1)) / (1 + Math.exp(-late / 0.02));
    return Math.round(1e5 * (Math.exp(-((late / 0.065) ** 2)) + tail));
  });
  return { timesNs, values };
}

/** The inclusions as a label image of half-millimetre pixels, as another scanner might give it. */
function anatomy(): Uint8Array {
  const side = 4 * RADIUS_MM;
  const place = (pixel: number) => (pixel + 0.5) / 2 - RADIUS_MM;
  const data = new Uint8Array(side * side).map((_, at) => {
    const [x, y] = [place(at % side), place(Math.floor(at / side))];
    const holds = ({ center, radius }: Sphere) =>
      Math.hypot(x - center[0], y - center[1]) <= radius;
    return INCLUSIONS.findIndex(holds) + 1;
  });
  return encodeTiff({ data, width: side, height: side });
}

/** The curves are free of the error of the reconstruction's grid, and its guess is well off. */
export async function tomographyExample(run: RunOptions = {}): Promise<Example> {
  const phantom = discSetup({ ...TISSUE, inclusions: INCLUSIONS });
  const guess = discSetup({ ...TISSUE, mua: 0.015, musp: 0.8 });
  const irf = response();
  const measure = async (setup: Setup, seed: number) =>
    formatCurves(await simulateCurves(setup, { irf, photons: PHOTONS, seed, ...run }));
  const counts = Array.from(irf.values, (count, bin) => [
    Math.round(1000 * irf.timesNs[bin]),
    count,
  ]);
  const files = {
    "phantom.yaml": formatSetup(phantom, "The medium that curves.csv was simulated from."),
    "setup.yaml": formatSetup(
      guess,
      "The domain and the fibres. The medium is only a starting guess.",
    ),
    "curves.csv": await measure(phantom, 1),
    "reference.csv": await measure({ ...phantom, medium: TISSUE }, 2),
    "irf.csv": formatCsv([["time_ps", "counts"], ...counts]),
    "anatomy.tif": anatomy(),
  };
  return {
    files: Object.entries(files).map(([name, content]) => ({ name: `examples/${name}`, content })),
    job: {
      command: "dot reconstruct",
      inputs: ["examples/setup.yaml", "examples/curves.csv"],
      settings: { reference: "examples/reference.csv", irf: "examples/irf.csv" },
    },
  };
}
