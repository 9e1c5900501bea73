// A small study: three animals, each with its own vessels, in air and in low oxygen.
import { formatCsv } from "../../io/table/index.js";
import { encodeTiff } from "../../io/tiff/writer.js";
import {
  digitise,
  phantomLifetimes,
  renderPhaseStack,
  retinaPhantom,
} from "../../lifetime/phantoms/index.js";
import type { OutputFile } from "../../reports/output-file.js";

const FOLDER = "examples/study";
const SIZE = { width: 240, height: 200 };
const DARK_COUNTS = 100;
/** Each scales the phantom's pO2. */
const ANIMALS = { rat1: 1, rat2: 0.92, rat3: 1.06 };
const CONDITIONS = { air: 1, hypoxia: 0.6 };

export function studyExampleFiles(): OutputFile[] {
  const files: OutputFile[] = [];
  const manifest = [["stack", "regions", "animal", "condition"]];
  for (const [index, [animal, ownScale]] of Object.entries(ANIMALS).entries()) {
    const retina = retinaPhantom({ ...SIZE, seed: 11 + index });
    const regions = `${animal}/vessels.tif`;
    files.push({ name: `${FOLDER}/${regions}`, content: encodeTiff(retina.labels) });
    for (const [condition, scale] of Object.entries(CONDITIONS)) {
      const po2 = { ...SIZE, data: retina.po2.data.map((mmHg) => mmHg * ownScale * scale) };
      const scene = { ...retina, lifetimeSeconds: phantomLifetimes(po2) };
      const camera = {
        snrDb: 25,
        noise: "shot",
        darkCounts: DARK_COUNTS,
        seed: files.length,
      } as const;
      const { frames, ...image } = digitise(renderPhaseStack(scene, camera));
      const stack = `${animal}/${condition}.tif`;
      files.push({ name: `${FOLDER}/${stack}`, content: encodeTiff({ ...image, depth: frames }) });
      manifest.push([stack, regions, animal, condition]);
    }
  }
  return [...files, { name: `${FOLDER}/study.csv`, content: formatCsv(manifest) }];
}
