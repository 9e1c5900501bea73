import type { Example } from "../../commands/demo/example.js";
import { oxygenExample } from "../../commands/demo/oxygen-example.js";
import { tomographyExample } from "../../commands/demo/tomography-example.js";
import { filesNamedBy } from "../../commands/job.js";
import type { TaskContext } from "../tasks/protocol.js";
import { madeFile, type ExampleName } from "../project/files.js";
import type { Preset } from "../project/opening.js";
import { EMPTY_SCREENS } from "../project/project.js";
import { sortFiles } from "./sort.js";

async function seriesExample(): Promise<Example> {
  const { files, job } = await oxygenExample();
  const settings = {
    frequency: job.settings.frequency,
    "phase-offset": "0",
    probe: job.settings.probe,
    dark: "1500",
    regions: "examples/series-vessels.tif",
    "region-names": job.settings["region-names"],
    "frames-per-point": "10",
    interval: "30s",
  };
  return { files, job: { ...job, inputs: ["examples/series.tif"], settings } };
}

const EXAMPLES = { retina: oxygenExample, series: seriesExample, discs: tomographyExample };

/** Files that no job of an example reads, but that are worth trying with it. */
const EXTRAS = ["examples/anatomy.tif"];

/** Each example has a folder of its own, which no folder of the user's takes the place of. */
export async function makeExample(name: ExampleName, { run }: TaskContext): Promise<Preset> {
  const { files, job } = await EXAMPLES[name](run);
  const moved = (text: string) => text.replace(/^examples\//, `${name}-example/`);
  const wanted = [...filesNamedBy(job), ...EXTRAS];
  const made = files
    .filter((file) => wanted.includes(file.name))
    .map((file) => ({ ...madeFile(moved(file.name), file.content), example: name }));
  const [shown, setup] = job.inputs.map(moved).toReversed();
  const settings = Object.fromEntries(
    Object.entries(job.settings).map(([flag, text]) => [flag, moved(text)]),
  );
  const part = { paths: [shown], shown, settings, isExample: true };
  const choices =
    job.command === "oxygen"
      ? { oxygen: { ...EMPTY_SCREENS.oxygen, ...part } }
      : { tomography: { ...EMPTY_SCREENS.tomography, ...part, setup } };
  return { ...(await sortFiles(made, run)), choices, unused: [] };
}
