// The app's state with no page: files go through the worker's own functions.
import type { TaskContext } from "../../src/app/tasks/protocol.js";
import { withChanges, withoutEndedExamples } from "../../src/app/project/edits.js";
import { blobOf, type ExampleName, type Work } from "../../src/app/project/files.js";
import { historyOf, recorded } from "../../src/app/project/history.js";
import { notesOnGuesses, noticesOnOpening } from "../../src/app/project/notices.js";
import { withOpened, withPreset, type Opened } from "../../src/app/project/opening.js";
import {
  withSetting,
  type Project,
  type Role,
  type Screens,
} from "../../src/app/project/project.js";
import { projectOf } from "../../src/app/project/resolve.js";
import { formatSettings } from "../../src/app/project/saving.js";
import { EMPTY_SESSION, type Session } from "../../src/app/project/session.js";
import { makeExample } from "../../src/app/worker/examples.js";
import { openFiles } from "../../src/app/worker/opening.js";
import { exportJob } from "../../src/app/worker/outputs.js";
import { remarksOf } from "../../src/core/finding.js";
import { encodeTiff } from "../../src/io/index.js";
import type { Files } from "../support/jobs.js";

export const CONTEXT: TaskContext = { run: { workers: 1 }, update() {} };

/** The settings of `uniformStackFile`. */
export const STACK_SETTINGS = {
  frequency: "1600Hz",
  "phase-offset": "0",
  tau0: "637us",
  kq: "381",
  dark: "100",
};

/** An image of the size of `uniformStackFile`, which is 0 before the pixel `from`. */
export function imageFile(value: number, from = 0, width = 64, height = 48): Uint8Array {
  return encodeTiff({ data: new Uint16Array(width * height).fill(value, from), width, height });
}

/** A table of decays, with a column for each heading. */
export function timeTable(time: string, step: number, ...headings: string[]): string {
  const rowOf = (bin: number) => [bin * step, ...headings.map(() => Math.round(1e4 * 0.9 ** bin))];
  return [[time, ...headings], ...Array.from({ length: 60 }, (_, bin) => rowOf(bin))].join("\n");
}

export function sorted(files: Files, isWhole = false): Promise<Opened> {
  const held = Object.entries(files).map(([path, content]) => ({
    path,
    blob: blobOf(content),
    id: path,
  }));
  return openFiles({ files: held, isWhole }, CONTEXT);
}

/** The table of regions that the work gives. */
export async function regionsOf(work: Work | undefined): Promise<string> {
  const { files } = await exportJob(work!, CONTEXT);
  return files.find(({ path }) => path === "regions.csv")!.blob.text();
}

export class Desk {
  history = historyOf(EMPTY_SESSION);
  /** What was said about the last files. */
  said: string[] = [];
  #resolved?: { session: Session; project: Project };

  static async with(...drops: Files[]): Promise<Desk> {
    const desk = new Desk();
    for (const files of drops) await desk.open(files);
    return desk;
  }

  get session() {
    return this.history.present;
  }

  get project() {
    if (this.#resolved?.session !== this.session)
      this.#resolved = { session: this.session, project: projectOf(this.session) };
    return this.#resolved.project;
  }

  /** Each file's role, as `screen slot`. */
  get roles(): Record<string, string> {
    const { assignments } = this.project;
    return Object.fromEntries(
      assignments.map(({ path, screen, slot }) => [path, `${screen} ${slot}`]),
    );
  }

  get kinds(): Record<string, string> {
    return Object.fromEntries(this.session.items.map(({ path, kind }) => [path, kind]));
  }

  edit(change: (session: Session) => Session): this {
    this.history = recorded(this.history, withoutEndedExamples(change(this.session)));
    return this;
  }

  take(opened: Opened, role?: Role): this {
    const [before, shown] = [this.session, this.project];
    this.edit((session) => withOpened(session, opened, role));
    const { notes, faults } = noticesOnOpening(before, this.project, opened);
    this.said = [...remarksOf([...notesOnGuesses(shown, this.project), ...notes]).notes, ...faults];
    return this;
  }

  async open(files: Files, role?: Role): Promise<this> {
    return this.take(await sorted(files, role !== undefined), role);
  }

  async example(name: ExampleName): Promise<this> {
    const preset = await makeExample(name, CONTEXT);
    return this.edit((session) => withPreset(session, preset));
  }

  change<Name extends keyof Screens>(screen: Name, changes: Partial<Screens[Name]>): this {
    return this.edit((session) => withChanges(session, this.project, screen, changes));
  }

  /** Types into controls. Empty text is None. */
  type(texts: Record<string, string>, screen: keyof Screens = "oxygen"): this {
    const settings = Object.entries(texts).reduce(
      (all, [flag, text]) => withSetting(all, flag, text),
      this.project[screen].settings,
    );
    return this.change(screen, { settings });
  }

  async saved(): Promise<Files> {
    return { "lumitau-settings.json": await formatSettings(this.session) };
  }
}
