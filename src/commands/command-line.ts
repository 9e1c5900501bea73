// A job as the command line that repeats it. Whatever a name holds, the shell takes it as text.
import { findCommand } from "./job.js";
import type { Job } from "./run-command.js";

export type Shell = "posix" | "powershell";

const QUOTERS: Readonly<Record<Shell, (word: string) => string>> = {
  posix: (word) =>
    /^[\w%+,./:@-][\w%+,./:=@-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`,
  // PowerShell rewrites bare numbers and lists, and also ends a string at a curly quote.
  powershell: (word) =>
    /^(--[a-z][a-z\d-]*|[a-z][\w./\\-]*)$/i.test(word)
      ? word
      : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`,
};

const asArgument = (path: string) => (path.startsWith("-") ? `./${path}` : path);

export function commandLine(
  { command, inputs, settings, out }: Job,
  shell: Shell,
  manifest?: string,
): string {
  const flags = Object.values(findCommand(command).options).flatMap((option) => {
    const text = settings[option.flag] as string | undefined;
    if (text === undefined) return [];
    if (option.kind === "switch") return option.parse(text) ? [`--${option.flag}`] : [];
    return text.startsWith("-") ? [`--${option.flag}=${text}`] : [`--${option.flag}`, text];
  });
  const named = (flag: string, path?: string) => (path ? [flag, asArgument(path)] : []);
  const words = [
    ...inputs.map(asArgument),
    ...named("--manifest", manifest),
    ...flags,
    ...named("--out", out),
  ];
  return ["lumitau", command, ...words.map(QUOTERS[shell])].join(" ");
}
