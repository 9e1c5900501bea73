// Simulated acquisitions for the demo, the app and the manual.
import { randomNormal, randomPoisson } from "d3-random";
import type { Image, NumericArray, Stack } from "../../core/images.js";
import { seededUniform } from "../../core/random.js";
import { formatCsv } from "../../io/table/index.js";
import { encodeTiff } from "../../io/tiff/writer.js";
import {
  digitise,
  oxygenScene,
  PHANTOM_PROBE,
  phantomLifetimes,
  renderPhaseStack,
  RETINA_LABELS,
  retinaPhantom,
  type Scene,
} from "../../lifetime/phantoms/index.js";
import type { OutputFile } from "../../reports/output-file.js";
import type { Example } from "./example.js";

const INSTRUMENT_DEGREES = 8;
const DARK_COUNTS = 1500;
const REFERENCE_SECONDS = 100e-6;
const FRAMES = 10;
const BINS = { count: 100, microseconds: 3 };

const lifetimeAt = (mmHg: number) => 1 / (1 / PHANTOM_PROBE.tau0Seconds + PHANTOM_PROBE.kq * mmHg);
const square = (micrometres: number) => ({
  pixelSize: { xMicrometres: micrometres, yMicrometres: micrometres },
});

function acquire(scene: Scene, snrDb: number, seed: number, lagDegrees = 0): Stack<Uint16Array> {
  const phasesDegrees = Array.from(
    { length: FRAMES },
    (_, frame) => (360 * frame) / FRAMES - lagDegrees,
  );
  return digitise(renderPhaseStack(scene, { snrDb, seed, phasesDegrees, darkCounts: DARK_COUNTS }));
}

function stackFile(name: string, stacks: Stack<Uint16Array>[], micrometres: number): OutputFile {
  const [{ width, height, frames }] = stacks;
  const data = new Uint16Array(stacks.length * stacks[0].data.length);
  stacks.forEach((stack, point) => data.set(stack.data, point * stack.data.length));
  const volume = { data, width, height, depth: frames * stacks.length };
  return { name, content: encodeTiff(volume, square(micrometres)) };
}

const imageFile = (name: string, image: Image<NumericArray>) => ({
  name,
  content: encodeTiff(image),
});

/** A retina, with the dark frame and the reference of an instrument that has a phase of its own. */
function retinaFiles(): OutputFile[] {
  const [width, height] = [400, 320];
  const retina = retinaPhantom({ width, height });
  const plane = (value: number) => ({
    data: new Float32Array(width * height).fill(value),
    width,
    height,
  });
  const reference = { brightness: plane(3000), lifetimeSeconds: plane(REFERENCE_SECONDS) };
  const dark = { data: new Uint16Array(width * height).fill(DARK_COUNTS), width, height };
  return [
    stackFile("retina.tif", [acquire(retina, 25, 1, INSTRUMENT_DEGREES)], 5),
    stackFile("reference.tif", [acquire(reference, 35, 2, INSTRUMENT_DEGREES)], 5),
    imageFile("dark.tif", dark),
    imageFile("vessels.tif", retina.labels),
  ];
}

/** Eight points, through which the arteries' pO2 dips by a third and recovers. */
function seriesFiles(): OutputFile[] {
  const retina = retinaPhantom({ width: 120, height: 96, seed: 2 });
  const stacks = [1, 1, 0.85, 0.7, 0.67, 0.8, 0.95, 1].map((share, point) => {
    const data = retina.po2.data.map((mmHg, pixel) =>
      retina.labels.data[pixel] === RETINA_LABELS.artery ? mmHg * share : mmHg * Math.sqrt(share),
    );
    return acquire(
      { ...retina, lifetimeSeconds: phantomLifetimes({ ...retina.po2, data }) },
      25,
      10 + point,
    );
  });
  return [stackFile("series.tif", stacks, 15), imageFile("series-vessels.tif", retina.labels)];
}

/** Columns are depth: the retina lies in 4 to 9, and a choroid at 70 mmHg in 14 to 21. */
function sectionsFile(): OutputFile {
  const [sections, height, depth] = [48, 96, 24];
  const retina = retinaPhantom({ width: 2 * sections, height, seed: 3 });
  const stacks = Array.from({ length: sections }, (_, section) => {
    const scene = oxygenScene(depth, height, (x, y) => {
      const pixel = 2 * (y * sections + section);
      if (x >= 14 && x <= 21) return { mmHg: 70, counts: 2500 };
      const counts = x >= 4 && x <= 9 ? retina.brightness.data[pixel] : 0;
      return { mmHg: retina.po2.data[pixel], counts, label: 0 };
    });
    return acquire(scene, 28, 100 + section);
  });
  return stackFile("sections.tif", stacks, 10);
}

/** Photon counts in one bin, with background, and prompt light in the first two bins. */
function decayCounter(seed: number) {
  const poisson = randomPoisson.source(seededUniform(seed));
  return (mmHg: number, peak: number, bin: number, binMicroseconds: number) => {
    const decay = Math.exp((-bin * binMicroseconds * 1e-6) / lifetimeAt(mmHg));
    return poisson(peak * (decay + 0.05 + (bin < 2 ? 2 / 4 ** bin : 0)))();
  };
}

function decayFiles(): OutputFile[] {
  const count = decayCounter(4);
  const points = { arteriole: 62, capillary: 44, venule: 33 };
  const rows = Array.from({ length: BINS.count }, (_, bin) => [
    bin * BINS.microseconds,
    ...Object.values(points).map((mmHg) => count(mmHg, 4000, bin, BINS.microseconds)),
  ]);
  const [width, height, frames] = [80, 64, 30];
  const { po2, brightness } = retinaPhantom({ width, height, seed: 4 });
  const data = new Uint16Array(width * height * frames).map((_, index) => {
    const [pixel, bin] = [index % (width * height), Math.floor(index / (width * height))];
    return count(po2.data[pixel], brightness.data[pixel] / 5, bin, 10);
  });
  return [
    { name: "decays.csv", content: formatCsv([["time_us", ...Object.keys(points)], ...rows]) },
    stackFile("decay-stack.tif", [{ data, width, height, frames }], 10),
  ];
}

function probeFiles(): OutputFile[] {
  const scatter = randomNormal.source(seededUniform(5))(1, 0.004);
  const rows = [0, 5, 10, 20, 30, 40, 60, 80, 100, 130, 160].map((mmHg) => [
    mmHg,
    (1e6 * lifetimeAt(mmHg) * scatter()).toFixed(2),
  ]);
  const constants = `tau0: ${Math.round(1e6 * PHANTOM_PROBE.tau0Seconds)}us\nkq: ${PHANTOM_PROBE.kq}\n`;
  return [
    {
      name: "probe.yaml",
      content: `name: Example constants, not those of a real probe\n${constants}`,
    },
    { name: "calibration.csv", content: formatCsv([["pO2 (mmHg)", "Lifetime (us)"], ...rows]) },
  ];
}

/** The example files, and the job that turns the retina into maps. */
export function oxygenExample(): Promise<Example> {
  const files = [
    ...retinaFiles(),
    ...probeFiles(),
    ...seriesFiles(),
    sectionsFile(),
    ...decayFiles(),
  ];
  const settings = {
    frequency: "1600Hz",
    probe: "examples/probe.yaml",
    dark: "examples/dark.tif",
    reference: "examples/reference.tif",
    "reference-lifetime": "100us",
    regions: "examples/vessels.tif",
    "region-names": "1=artery,2=vein",
  };
  return Promise.resolve({
    files: files.map(({ name, content }) => ({ name: `examples/${name}`, content })),
    job: { command: "oxygen", inputs: ["examples/retina.tif"], settings },
  });
}
