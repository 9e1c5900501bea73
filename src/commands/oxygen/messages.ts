import { causedBy, makeFinding, type Finding } from "../../core/finding.js";
import { Findings, type Catalogue } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { significant } from "../../core/numbers.js";
import { formatTime } from "../../lifetime/wording.js";

interface AmbiguousAxes {
  axes: string;
  frames: number;
  otherAxes: string;
  otherFrames: number;
}

const listed = (values: number[], format: (value: number) => string) =>
  values.every((value) => value === values[0])
    ? format(values[0])
    : `${format(values[0])} to ${format(values[values.length - 1])}`;

const FILE_SETTINGS = {
  binWidth: (v: number[]) => `bin width of ${listed(v, formatTime)}`,
  period: (v: number[]) => `period of ${listed(v, formatTime)}`,
  gateTimes: (v: number[]) => `gate times of ${listed(v, formatTime)}`,
  gateWidth: (v: number[]) => `gate width of ${listed(v, formatTime)}`,
  phases: (v: number[]) => `phases of ${listed(v, (degrees) => `${degrees}°`)}`,
  frequency: (v: number[]) => `frequency of ${v[0]} Hz`,
  interval: (v: number[]) => `mean interval of ${significant(v[0], 6)} s`,
  pixelSize: (v: number[]) => `pixel size of ${v.map((um) => significant(um, 4)).join(" × ")} µm`,
};

const MESSAGES = {
  "file-setting-overridden": (v: {
    setting: keyof typeof FILE_SETTINGS;
    name: string;
    stated: number[];
  }) => words`${option(v.name)} overrides the file's ${FILE_SETTINGS[v.setting](v.stated)}.`,
  "frequency-unused": () =>
    words`${option("frequency")} has no effect, since the frames are read as a decay.`,
  "section-spacing-assumed": () =>
    words`The sections are taken to lie one pixel apart. If they do not, give ${option("lineSpacing")} and ${option("pixelSize")}.`,
  "companion-unlike": (v: { name: string; differences: string[] }) =>
    words`${option(v.name)} differs from the stack in its ${v.differences.join(" and ")}, and is used as it is. Record both alike.`,
  "companion-phases-differ": (v: {
    name: string;
    phasesDegrees: number[];
    stackDegrees: number[];
  }) =>
    words`${option(v.name)} states ${FILE_SETTINGS.phases(v.phasesDegrees)}, but the stack has ${FILE_SETTINGS.phases(v.stackDegrees)}. Record both at the same phases.`,
  "first-point-used": (v: { points: number }) => `The first of its ${v.points} points is used.`,
  "blank-subtracted": (v: { path: string; isPaired: boolean }) =>
    `The blank, ${v.path}, is subtracted${v.isPaired ? " point by point" : ""}.`,
  "blank-has-sections": (v: { sections: number }) =>
    words`${option("blank")} holds ${v.sections} sections, but ${option("enFace")} subtracts one blank from them all. Give one section that stands for all, or map the sections as a series.`,
  "decay-on-other-axis": (v: AmbiguousAxes) =>
    words`Nothing says which axis holds the bins, and the values fall more like a decay along the axis of ${v.otherFrames} than along that of ${v.frames}. Set ${option("axes")} to ${v.otherAxes} if there are ${v.otherFrames} bins, or to ${v.axes} if there are ${v.frames}.`,
  "decay-on-both-axes": (v: AmbiguousAxes) =>
    words`The axis of ${v.frames} is read as the bins, but the values also fall like a decay along that of ${v.otherFrames}. Set ${option("axes")} to ${v.otherAxes} if that holds the bins, or to ${v.axes} to confirm this reading.`,
  "maps-empty": () => "No pixel has an estimate, so the maps are empty.",
  "options-unused-by-table": (v: { options: string[] }) => {
    const names = v.options.flatMap((name) => [", ", option(name)]).slice(1);
    return words`A table of decays is fitted point by point, which makes no use of ${names}.`;
  },
} satisfies Catalogue;

/** What `oxygen` and `lifetime` find in their files and settings, beside what the library does. */
export class OxygenFindings extends Findings<typeof MESSAGES> {
  constructor(force?: boolean) {
    super(MESSAGES, force);
  }
}

/** `cause` says why no column of a table serves as its times. Without one, it has a single column. */
export function timesMissing(cause?: Finding): Finding {
  const wording = words`${cause?.wording ?? "It has one column."} With no column of times, give ${option("binWidth")} or ${option("gateTimes")}.`;
  return makeFinding("times-missing", "error", {}, wording);
}

export function pointRefused(cause: Finding): Finding {
  return causedBy(cause, "point-refused", "warning", {}, "Left without a map.");
}

export function seriesRefused(first: Finding, refusedPoints: number, points: number): Finding {
  const lead = `At least ${refusedPoints} of its ${points} points are refused.`;
  return causedBy(first, "series-refused", "error", { refusedPoints, points }, lead);
}
