import type { Example } from "../../jobs/demo/example.js";
import { oxygenExample } from "../../jobs/demo/oxygen-example.js";
import { tomographyExample } from "../../jobs/demo/tomography-example.js";
import type { Context } from "../lanes/protocol.js";
import { madeFile, type Work } from "../project/files.js";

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

export type ExampleName = keyof typeof EXAMPLES;

export async function makeExample(name: ExampleName, { run }: Context): Promise<Work> {
  const { files, job } = await EXAMPLES[name](run);
  return { job, files: files.map((file) => madeFile(file.name, file.content)) };
}
