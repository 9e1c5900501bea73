// Declares the command line. The work is imported only when it runs, so that help is quick.
import { Argument, Command as Program, Option as Flag } from "commander";
import { VERSION } from "../core/generated/version.js";
import { render } from "../core/message.js";
import type { Command } from "../commands/command.js";
import { COMMANDS } from "../commands/commands.js";
import { asFlags } from "../commands/flags.js";
import type { Option, OptionTable, TypedSettings } from "../commands/options.js";
import { expandPatterns } from "./patterns.js";
import { batchFlags, EXIT_USAGE, generalFlags, outFlag, overwriteFlag } from "./run-flags.js";
import type { RunFlags } from "./run-flags.js";

const FAMILIES: Readonly<Record<string, string>> = {
  dot: "Diffuse optical tomography: simulate, fit, reconstruct and unmix.",
  probe: "Oxygen probes: fit a calibration.",
};

function flagFor(row: Option, table: OptionTable): Flag {
  const { flag, kind, placeholder = "VALUE", choices, group } = row;
  const help = render(row.help, asFlags(table));
  const details = [choices?.join(", "), row.default && `default: ${row.default}`].filter(Boolean);
  return new Flag(
    kind === "switch" ? `--${flag}` : `--${flag} <${placeholder}>`,
    details.length > 0 ? `${help} (${details.join("; ")})` : help,
  ).helpGroup(`${group}:`);
}

/** Makes the subcommand that `name` names, and its family if it is the first of one. */
function subcommand(program: Program, name: string): Program {
  const [first, second] = name.split(" ");
  if (!second) return program.command(first);
  const family = program.commands.find((command) => command.name() === first);
  return (family ?? program.command(first).description(FAMILIES[first])).command(second);
}

function addJobCommand(program: Program, command: Command): void {
  const parser = subcommand(program, command.name)
    .description(command.description)
    .addHelpText("after", `\nExample:\n  ${command.example}`);
  for (const { name, help, repeats } of command.inputs) {
    const argument = new Argument(repeats ? `${name}...` : name, help);
    // A manifest may name the inputs instead.
    parser.addArgument(command.manifestColumn ? argument.argOptional() : argument);
  }

  const options = Object.values(command.options);
  const flags = options.map((row) => flagFor(row, command.options));
  if (command.output !== "none") {
    const everyday = `${options.at(0)?.group ?? "General"}:`;
    const out = outFlag(command.output).default(command.defaultOut);
    parser.addOption(out.makeOptionMandatory().helpGroup(everyday));
    parser.addOption(overwriteFlag().helpGroup(everyday));
  }
  const studyFlags = command.manifestColumn ? batchFlags(command.manifestColumn) : [];
  for (const flag of [...flags, ...studyFlags, ...generalFlags()]) parser.addOption(flag);
  parser.optionsGroup("General:").helpOption("-h, --help", "Show this help.");

  parser.action(async () => {
    const typed = parser.opts<Record<string, string | true | undefined>>();
    const settings: TypedSettings = Object.fromEntries(
      flags.flatMap((flag) => {
        const value = typed[flag.attributeName()];
        return value === undefined ? [] : [[flag.name(), String(value)]];
      }),
    );
    const runFlags = parser.opts<RunFlags>();
    const inputs = await expandPatterns(parser.args);
    if (inputs.length > command.inputs.length && !command.inputs.some(({ repeats }) => repeats)) {
      parser.error(
        `error: a pattern matches too many files for ${command.name}: ${inputs.slice(0, 8).join(", ")}`,
      );
    }
    const job = { command: command.name, inputs, settings, out: runFlags.out };
    await (await import("./run-command.js")).runFromArguments(job, runFlags);
  });
}

function addAppCommand(program: Program): void {
  program
    .command("app")
    .description("Open the app in a browser, or write it as one file that works offline.")
    .addOption(outFlag("file"))
    .addOption(overwriteFlag())
    .action(async (flags: RunFlags) => (await import("./run-app.js")).runApp(flags));
}

export function createProgram(): Program {
  const program = new Program("lumitau")
    .description("Oxygen maps and diffuse optical tomography from time-resolved light.")
    .version(VERSION, "-V, --version", "Show the version.")
    .helpOption("-h, --help", "Show this help.")
    .helpCommand(false)
    .showHelpAfterError("(--help lists the flags)")
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_USAGE));

  for (const command of COMMANDS) addJobCommand(program, command);
  addAppCommand(program);
  return program;
}
