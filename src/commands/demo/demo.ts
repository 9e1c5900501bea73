import type { Finding } from "../../core/finding.js";
import { sourceFromBytes } from "../../io/source.js";
import type { OutputFile } from "../../reports/output-file.js";
import type { JobContext, JobResult } from "../command.js";
import { DOT_RECONSTRUCT } from "../dot/commands.js";
import { passedOn } from "../finding-records.js";
import { openAmong } from "../open-sources.js";
import type { OptionTable } from "../options.js";
import { OXYGEN } from "../oxygen/commands.js";
import { runCommand } from "../run-command.js";
import { oxygenExample } from "./oxygen-example.js";
import { studyExampleFiles } from "./study-example.js";
import { tomographyExample } from "./tomography-example.js";

const PARTS = [
  {
    folder: "oxygen",
    title: "Oxygen in a simulated retina",
    figure: "po2.png",
    command: OXYGEN,
    make: oxygenExample,
  },
  {
    folder: "tomography",
    title: "Three simulated inclusions",
    figure: "mua.png",
    command: DOT_RECONSTRUCT,
    make: tomographyExample,
  },
];

function asSource({ name, content }: OutputFile) {
  return sourceFromBytes(
    name,
    typeof content === "string" ? new TextEncoder().encode(content) : content,
  );
}

/** Runs each example's job as a user would, into a folder of its own. */
export async function* execute({
  run,
  out = ".",
}: JobContext<OptionTable>): AsyncGenerator<OutputFile, JobResult> {
  const lines: string[] = [];
  const findings: Finding[] = [];
  const shown = (path: string) => `${out.replace(/[\\/]+$/, "")}/${path}`;
  for (const { folder, title, figure, command, make } of PARTS) {
    const { files, job } = await make();
    yield* files;
    const outputs = runCommand(command, job, openAmong(files.map(asSource)), run);
    let step = await outputs.next();
    for (; !step.done; step = await outputs.next()) {
      yield { ...step.value, name: `${folder}/${step.value.name}` };
    }
    const details = [
      ...step.value.lines,
      `See ${shown(`${folder}/${figure}`)} and ${shown(`${folder}/report.html`)}`,
    ];
    lines.push(title, ...details.map((line) => `  ${line}`));
    const warnings = step.value.summary.findings.filter(({ severity }) => severity === "warning");
    findings.push(...warnings.map((warning) => passedOn(warning)));
  }
  yield* studyExampleFiles();
  lines.push(`The inputs, and the manual's other examples, are in ${shown("examples")}`);
  return { lines, findings, summary: {} };
}
