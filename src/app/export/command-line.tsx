import { useState } from "preact/hooks";
import { commandLine, type Shell } from "../../commands/command-line.js";
import { Segments } from "../controls/choice.js";
import type { Work } from "../project/files.js";

const SHELLS = [
  ["posix", "bash, zsh"],
  ["powershell", "PowerShell"],
] as const;

export function CommandLine({ work: { job, manifest, files } }: { work: Work }) {
  const [shell, setShell] = useState<Shell>(
    navigator.userAgent.includes("Windows") ? "powershell" : "posix",
  );
  const [copied, setCopied] = useState<{ line: string; outcome: string }>();
  const line = commandLine(job, shell, manifest);
  const copy = () =>
    navigator.clipboard.writeText(line).then(
      () => setCopied({ line, outcome: "Copied" }),
      () => setCopied({ line, outcome: "Select it to copy" }),
    );
  return (
    <section class="command">
      <div class="heading">
        <h3>The command that repeats it</h3>
        <Segments label="Shell" value={shell} choices={SHELLS} onChange={setShell} />
        <button aria-live="polite" onClick={() => void copy()}>
          {copied?.line === line ? copied.outcome : "Copy"}
        </button>
      </div>
      <code tabIndex={0}>
        {line.split(/( )/).map((word) => (word === " " ? word : <span>{word}</span>))}
      </code>
      <p class="remark">
        Run it in the folder that holds what you opened.
        {files.some(({ isMade }) => isMade) &&
          " Unpack the zip there first: it has the inputs that were made in the app."}
      </p>
    </section>
  );
}
