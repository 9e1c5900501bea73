// Prints the benchmark as Markdown. Arguments choose some of its sections.
import { availableParallelism, cpus } from "node:os";
import { app } from "./sections/app.js";
import { components } from "./sections/components.js";
import { jobs } from "./sections/jobs.js";
import { kernels } from "./sections/kernels.js";
import { native } from "./sections/native.js";
import { processes } from "./sections/processes.js";
import { readers } from "./sections/readers.js";
import { memory, scaling } from "./sections/scaling.js";
import { workers } from "./sections/workers.js";

const SECTIONS: Record<string, () => unknown> = {
  jobs,
  processes,
  readers,
  components,
  native,
  kernels,
  workers,
  app,
  scaling,
  memory,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
const unknown = chosen.find((name) => !(name in SECTIONS));
if (unknown) throw new Error(`"${unknown}" is not one of ${Object.keys(SECTIONS).join(", ")}.`);

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
for (const name of chosen) await SECTIONS[name]();
