// Decides which axes of an array are rows, columns, frames and points. It never goes against a
// format's convention, and where the shape speaks against that convention it asks.
import { LumitauError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { option, words } from "../../core/message.js";
import { readingWarning } from "../messages.js";
import type { ImageAxes } from "./planes.js";
import { longAxes, shapeText, type ArrayAxis, type StoredArray } from "./stored-array.js";

/** What a user can say about an array's axes. */
export interface AxisOptions {
  /**
   * A letter for each axis, in the order of the array's shape as its own program shows it: `x`
   * columns, `y` rows, `f` frames, `t` or `z` points of a series, `c` channels. For example `fyx`.
   */
  axes?: string;
  /** Which channel or colour to read, counted from 1. */
  channel?: number;
  /** The frames of one acquisition, if the file holds a series of them. */
  framesPerPoint?: number;
}

/** The role of each axis that is longer than 1. */
export interface AxisRoles extends ImageAxes {
  frame?: ArrayAxis;
  /** Slowest first. */
  points: ArrayAxis[];
  /** The axis from which `channel` chooses. */
  channel?: ArrayAxis;
  /** Colours that must all be the same grey. */
  colour?: ArrayAxis;
  /** What the decision rests on. */
  basis: "option" | "metadata" | "convention";
}

/** A sinusoid needs three frames, so a shorter axis beside a longer one does not hold them. */
export const MIN_FRAMES = 3;
/** Beside another axis, fewer channels than this may well be dyes or wavelengths. */
const MIN_PHASE_CHANNELS = 6;
const MAX_USUAL_PHASES = 32;
const MAX_USUAL_FRAMES = 64;

export function decideAxes(array: StoredArray, options: AxisOptions): AxisRoles {
  const roles =
    options.axes === undefined ? inferRoles(array, options) : declaredRoles(array, options.axes);
  const channels = roles.channel?.length ?? 1;
  if (options.channel === undefined && channels > 1) {
    const message = words`It has ${channels} channels. Choose one with ${option("channel")}, or say with ${option("axes")} that they are frames (f) or points (t).`;
    throw new LumitauError("ambiguous-input", message);
  }
  if (options.channel !== undefined && options.channel > channels) {
    const has =
      channels > 1
        ? `${channels} channels`
        : words`no axis of channels (${option("axes")} can name one, with c)`;
    throw new LumitauError(
      "invalid-input",
      words`${option("channel")} is ${options.channel}, but it has ${has}.`,
    );
  }
  return roles;
}

/** The roles as a value of the `axes` option. */
export function axisLetters(array: StoredArray, roles: AxisRoles): string {
  const letterOf = (axis: ArrayAxis) => {
    if (axis === roles.x) return "x";
    if (axis === roles.y) return "y";
    if (axis === roles.frame) return "f";
    if (roles.points.includes(axis)) return axis.name === "z" ? "z" : "t";
    return axis.length > 1 ? "c" : "";
  };
  return array.axes.map(letterOf).join("");
}

/** The reading with the frames at the array's other end. */
export interface OtherReading {
  /** As the `axes` option would give it. */
  axes: string;
  /** The axis of the image, as it is read now, that would hold the frames. */
  framesAlong: "x" | "y";
}

/** Undefined unless convention alone says which end of the array holds the frames. */
export function otherReading(array: StoredArray, roles: AxisRoles): OtherReading | undefined {
  const { x, y, frame, basis } = roles;
  if (basis === "option" || !frame) return undefined;
  if (array.convention === "frames-last") {
    return { axes: axisLetters(array, { ...roles, frame: y, y: x, x: frame }), framesAlong: "y" };
  }
  if (x.name && y.name) return undefined;
  return { axes: axisLetters(array, { ...roles, y: frame, x: y, frame: x }), framesAlong: "x" };
}

/** What to tell a user whose file leaves open which axis is the rows. */
export function transpositionWarning(array: StoredArray, roles: AxisRoles): Finding[] {
  if (!array.mayBeTransposed || roles.basis === "option") return [];
  const asRead = axisLetters(array, roles);
  const swapped = axisLetters(array, { ...roles, x: roles.y, y: roles.x });
  return [readingWarning("stack-maybe-transposed", { axes: asRead, transposedAxes: swapped })];
}

function declaredRoles(array: StoredArray, text: string): AxisRoles {
  const letters = text.trim().toLowerCase();
  if (!/^(?=.*x)(?=.*y)[xyftzc]+$/.test(letters) || /([xyfc]).*\1/.test(letters)) {
    const message = words`${option("axes")} is "${text}", but it needs a letter for each axis: x and y once, and any of f (frames), t or z (points) and c (channels), as in fyx.`;
    throw new LumitauError("invalid-option", message);
  }
  const axes = letters.length === array.axes.length ? array.axes : longAxes(array);
  if (axes.length !== letters.length) {
    const message = words`${option("axes")} names ${letters.length} axes, but the shape is ${shapeText(axes)}. Give one letter for each.`;
    throw new LumitauError("invalid-input", message);
  }
  const [x, y, frame, channel] = ["x", "y", "f", "c"].map(
    (letter) => axes[letters.indexOf(letter)],
  );
  const points = slowestFirst(axes.filter((_, i) => "tz".includes(letters[i])));
  return { x, y, frame, channel, points, basis: "option" };
}

function inferRoles(array: StoredArray, options: AxisOptions): AxisRoles {
  const named = (name: ArrayAxis["name"]) => longAxes(array).find((axis) => axis.name === name);
  const { x, y } = findImageAxes(array, (axes) => requireConvention(array, axes, options));
  const chosen = options.channel === undefined ? undefined : (named("channel") ?? named("colour"));
  const colour = chosen === named("colour") ? undefined : named("colour");
  const others = longAxes(array).filter((axis) => ![x, y, chosen, colour].includes(axis));
  const frame = findFrameAxis(array, others, options);
  const channel = chosen ?? others.find((axis) => axis !== frame && axis.name === "channel");
  const points = slowestFirst(others.filter((axis) => axis !== frame && axis !== channel));
  const basis = longAxes(array).every(({ name }) => name) ? "metadata" : "convention";
  return { x, y, frame, points, channel, colour, basis };
}

/**
 * The rows and columns by their names, or else by convention. `check` gets the long axes if there
 * are more than two, ordered from the frames' usual end to the other.
 */
export function findImageAxes(
  array: Pick<StoredArray, "axes" | "convention">,
  check?: (axes: ArrayAxis[]) => void,
): ImageAxes {
  const [x, y] = ["x", "y"].map((name) => array.axes.find((axis) => axis.name === name));
  const long = longAxes(array);
  const framesLast = array.convention === "frames-last";
  // NIfTI names its axes whatever array was put into it, so even those are checked.
  if (long.length > 2 && (framesLast || !x || !y)) check?.(framesLast ? long.toReversed() : long);
  if (x && y) return { x, y };
  const axes = long.length >= 2 ? long : array.axes;
  if (axes.length < 2) {
    throw new LumitauError(
      "invalid-input",
      `It holds a list of ${shapeText(axes)} values, not an image.`,
    );
  }

  const [rows, columns] = framesLast ? axes : axes.slice(-2);
  return { x: columns, y: rows };
}

function requireConvention(
  array: StoredArray,
  axes: ArrayAxis[],
  { framesPerPoint }: AxisOptions,
): void {
  const [usual, middle, other] = axes.slice(-3).map(({ length }) => length);
  const leading = axes.slice(0, -2).map(({ length }) => length);
  const declared =
    framesPerPoint !== undefined &&
    other !== framesPerPoint &&
    // A series may have been saved with all its frames along a short last axis.
    !(other % framesPerPoint === 0 && 2 * other <= Math.min(usual, middle)) &&
    leading.some((length) => length % framesPerPoint === 0);
  // A byte array with three or four frames at its end is how most programs hold a colour picture.
  const picture =
    array.convention === "frames-last" &&
    array.pixelType === "uint8" &&
    (usual === 3 || usual === 4);
  if (declared || (!picture && fitsConvention(array.convention, usual, middle, other))) return;
  const points = "t".repeat(axes.length - 3);
  const [first, last] =
    array.convention === "frames-last"
      ? [`fyx${points}`, `yxf${points}`]
      : [`${points}fyx`, `${points}yxf`];
  throw new LumitauError(
    "ambiguous-input",
    words`The shape ${shapeText(longAxes(array))} is ambiguous: nothing says which axis holds the frames. Set ${option("axes")} to ${first} if they come before the rows and columns, or to ${last} if they come after.`,
  );
}

/** `usual` is the length at the end where the convention has the frames, and `other` at the other. */
function fitsConvention(
  convention: StoredArray["convention"],
  usual: number,
  middle: number,
  other: number,
): boolean {
  // Images are often square, and seldom much narrower than they are high and than their frames are many.
  if (middle === other && usual !== other) return true;
  if (usual === middle && 2 * other <= usual) return false;
  const narrow = (factor: number) =>
    other <= MAX_USUAL_FRAMES && factor * other <= Math.min(usual, middle);
  if (convention !== "frames-first") return !narrow(convention === "pages" ? 3 : 2);
  // A photon counter's bins number a power of two, and Python's readers put them last.
  if (usual > MAX_USUAL_PHASES && Number.isInteger(Math.log2(other))) return false;
  return (
    usual < other &&
    (usual <= MAX_USUAL_FRAMES ? usual !== middle : 2 * usual <= Math.min(middle, other))
  );
}

function findFrameAxis(
  array: StoredArray,
  others: ArrayAxis[],
  { framesPerPoint }: AxisOptions,
): ArrayAxis | undefined {
  if (others.length < 2) return others[0];
  // Conventions put the frames next to the rows and columns.
  const nearestFirst = array.convention === "frames-last" ? others : others.toReversed();
  const declared =
    nearestFirst.find(({ name }) => name === "frame") ??
    nearestFirst.find(({ length }) => length === framesPerPoint) ??
    nearestFirst.find(({ length }) => framesPerPoint && length % framesPerPoint === 0);
  if (declared) return declared;
  const [nearest, ...rest] = nearestFirst.filter(({ length }) => length >= MIN_FRAMES);
  if (!nearest || framesPerPoint !== undefined) return nearestFirst[0];
  if (rest.every(({ length }) => length < MIN_PHASE_CHANNELS && length < nearest.length))
    return nearest;
  if (nearest.length >= MIN_PHASE_CHANNELS && (nearest.name ?? "channel") === "channel")
    return nearest;
  const list = others
    .map(({ length, name }) => (name ? `${length} (${name})` : length))
    .join(" and ");
  const orChannel = others.some(({ name }) => name === "channel")
    ? words`, or choose a channel with ${option("channel")}`
    : "";
  throw new LumitauError(
    "ambiguous-input",
    words`Beside rows and columns it has axes of ${list}, and it is ambiguous which holds the frames. Give their number with ${option("framesPerPoint")} or their place with ${option("axes")}${orChannel}.`,
  );
}

function slowestFirst(axes: ArrayAxis[]): ArrayAxis[] {
  return axes.toSorted((a, b) => b.stride - a.stride);
}
