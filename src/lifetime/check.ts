// Callers may be untyped, so everything that they pass is checked here, once.
import { LumitauError } from "../core/errors.js";
import { findingIn } from "../core/findings.js";
import type { Image, NumericArray, Stack } from "../core/images.js";
import { option, words, type Message } from "../core/message.js";
import { badOption, requireChoice } from "./bad-option.js";
import type { AcquisitionOptions } from "./options.js";
import { PHASE_MESSAGES } from "./phases/messages.js";

/** The options that say nothing about a decay. */
const PHASE_OPTIONS = ["phasesDegrees", "delaySeconds", "phaseOffsetDegrees", "waveform"] as const;

const CHOICES = {
  fading: ["auto", "off"],
  align: ["auto", "off"],
  waveform: ["auto", "sine", "square", "unknown"],
};

const isCount = (value: number) => Number.isInteger(value) && value > 0;

export function requirePositive(name: string, value: number | undefined): number {
  if (value !== undefined && Number.isFinite(value) && value > 0) return value;
  throw badOption(name, value, "Give a number above 0.");
}

/** `subject` names it in messages. An image is a stack of one frame. */
export function checkStack(stack: Stack, subject: Message): void {
  const { data, width, height, frames } = stack ?? {};
  const fail = (fault: string) => new LumitauError("invalid-input", words`${subject} ${fault}`);
  if (!ArrayBuffer.isView(data) || !("length" in data) || typeof data[0] === "bigint") {
    throw fail("needs `data`, a typed array of numbers such as a Uint16Array.");
  }
  const size = `a width of ${width}, a height of ${height} and ${frames} frames`;
  if (![width, height, frames].every(isCount)) {
    throw fail(`has ${size}. Each must be a whole number above 0.`);
  }
  if (data.length !== width * height * frames) {
    throw fail(`has ${data.length} values, but ${size} need ${width * height * frames}.`);
  }
}

type Size = Pick<Image, "width" | "height">;

export function requireSameSize(image: Size, stack: Size, subject: Message): void {
  if (image.width === stack.width && image.height === stack.height) return;
  const sizes = `${image.width}×${image.height} pixels, but the stack is ${stack.width}×${stack.height}`;
  throw new LumitauError("invalid-input", words`${subject} is ${sizes}. They must match.`);
}

export function checkImage(image: Image<NumericArray>, stack: Stack, subject: Message): void {
  checkStack({ ...image, frames: 1 }, subject);
  requireSameSize(image, stack, subject);
}

function checkDuty({ duty, waveform }: AcquisitionOptions): void {
  if (duty === undefined) return;
  const shares: readonly unknown[] = Array.isArray(duty) && duty.length === 2 ? duty : [duty];
  if (!shares.every((share) => typeof share === "number" && share > 0 && share < 1)) {
    throw badOption(
      "duty",
      duty,
      "Give a share of the period between 0 and 1, or one each for the light and the gain.",
    );
  }
  if (waveform === "square") return;
  const fault = words`${option("duty")} describes square waves, so ${option("waveform")} must be square.`;
  throw new LumitauError("invalid-option", fault);
}

function checkChoices(options: AcquisitionOptions): void {
  for (const name of ["fading", "align", "waveform"] as const) {
    requireChoice(name, options[name], CHOICES[name]);
  }
  checkDuty(options);
  for (const name of ["reverse", "force"] as const) {
    const { [name]: value = false } = options;
    if (typeof value !== "boolean") throw badOption(name, value, "Give true or false.");
  }
}

type Name = keyof AcquisitionOptions;

function refuseBoth(options: AcquisitionOptions, first: Name, second: Name): void {
  if (options[first] === undefined || options[second] === undefined) return;
  const both = words`${option(first)} and ${option(second)}`;
  throw new LumitauError(
    "invalid-option",
    words`${both} cannot be used together. Give one of them.`,
  );
}

/** Checks what can be checked without the stack. */
export function checkAcquisition(options: AcquisitionOptions): void {
  if (typeof options !== "object" || options === null) {
    throw badOption("options", options, "Give an object, such as { frequencyHz: 1600 }.");
  }
  checkChoices(options);
  refuseBoth(options, "phasesDegrees", "delaySeconds");
  refuseBoth(options, "phaseOffsetDegrees", "reference");
  refuseBoth(options, "irf", "reference");
  for (const name of ["irf", "components"] as const) {
    if (options.decay || (options[name] ?? 1) === 1) continue;
    throw new LumitauError(
      "invalid-option",
      words`${option(name)} is for decays, so give their timing as ${option("decay")}.`,
    );
  }
  for (const name of PHASE_OPTIONS) refuseBoth(options, "decay", name);
  if (options.reverse) refuseBoth(options, "decay", "reverse");
  if (!options.decay) requirePositive("frequencyHz", options.frequencyHz);
  const { phaseOffsetDegrees = 0, saturation } = options;
  if (!Number.isFinite(phaseOffsetDegrees)) {
    throw badOption("phaseOffsetDegrees", phaseOffsetDegrees, "Give a number of degrees.");
  }
  if (saturation !== undefined && saturation !== Infinity)
    requirePositive("saturation", saturation);
  if ((options.decay ?? options.reference ?? options.phaseOffsetDegrees) === undefined) {
    const finding = findingIn(PHASE_MESSAGES, "error", ["calibration-missing"]);
    throw new LumitauError("invalid-option", finding);
  }
}

/** The indices of the frames that are not skipped. */
export function usedFrames(frames: number, skipFrames: readonly number[] = []): number[] {
  if (!skipFrames?.every?.(isCount)) {
    throw badOption("skipFrames", skipFrames, "List frames by number, counting from 1.");
  }
  const beyond = skipFrames.find((frame) => frame > frames);
  if (beyond !== undefined) {
    const fault = words`${option("skipFrames")} names frame ${beyond}, but there are ${frames} frames.`;
    throw new LumitauError("invalid-input", fault);
  }
  const skipped = new Set(skipFrames);
  const used = [...Array(frames).keys()].filter((frame) => !skipped.has(frame + 1));
  if (used.length > 0) return used;
  const fault = words`${option("skipFrames")} leaves none of the ${frames} frames.`;
  throw new LumitauError("invalid-input", fault);
}
