// Inclusions as shapes that are drawn and dragged on a slice, and as numbers.
import { useEffect, useId, useState } from "preact/hooks";
import type { PixelPoint } from "../../core/images.js";
import { significant } from "../../core/numbers.js";
import { parseNumber } from "../../core/units.js";
import { printed, type MapGeometry } from "../../reports/dot/geometry.js";
import { COEFFICIENT_LOOKS } from "../../reports/dot/image-figures.js";
import { axesOf } from "../../reports/dot/planes.js";
import { AXIS_NAMES } from "../../reports/dot/slices.js";
import type { Inclusion, Setup } from "../../tomography/setup/types.js";
import { IconButton } from "../controls/icon.js";
import { TextInput, tryParse } from "../controls/text-input.js";
import type { Viewport } from "../views/camera.js";
import type { MapGestures } from "../views/map-view.js";
import type { SliceFrame } from "../views/slice.js";

export interface Editing {
  setup: Setup<string>;
  geometry: MapGeometry;
  /** What a new inclusion stands out from. */
  background: { mua: number; musp: number };
  onChange: (inclusions: Inclusion[]) => void;
}

const inclusionsOf = ({ setup }: Editing) => setup.medium.inclusions ?? [];

/** To a tenth of the grid's spacing, or near it. */
function rounded(length: number, { grid }: MapGeometry): number {
  return Number(length.toFixed(Math.max(0, 1 - Math.floor(Math.log10(grid.spacing)))));
}

const sliceHeight = ({ grid }: MapGeometry, { plane }: SliceFrame) =>
  (grid.origin[plane.normal] ?? 0) + plane.index * grid.spacing;

function newInclusion(
  { geometry, background }: Editing,
  center: number[],
  radius: number,
): Inclusion {
  return {
    shape: center.length === 2 ? "disc" : "sphere",
    center: center.map((at) => rounded(at, geometry)),
    radius: rounded(Math.max(radius, geometry.grid.spacing), geometry),
    mua: significant(2 * background.mua, 3),
  };
}

export function addInclusion(editing: Editing): void {
  const { size, origin } = editing.setup.domain;
  const middle = size.map((side, axis) => (origin?.[axis] ?? 0) + side / 2);
  editing.onChange([
    ...inclusionsOf(editing),
    newInclusion(editing, middle, Math.min(...size) / 8),
  ]);
}

/** A drag moves the inclusion that it starts on, and elsewhere draws a new one from its centre. */
export function drawingOn(slice: SliceFrame, editing: Editing): MapGestures["onDrag"] {
  const [{ geometry, onChange }, all, axes] = [editing, inclusionsOf(editing), axesOf(slice.plane)];
  const inSpace = (position: PixelPoint, otherwise: number) =>
    geometry.grid.shape.map((_, axis) => position[axes.indexOf(axis)] ?? otherwise);
  return (pixel, target) => {
    const [from, index] = [
      slice.toPosition(pixel),
      Number((target as SVGElement).dataset.inclusion),
    ];
    const move = (to: PixelPoint) => {
      const [x, y] = slice.toPosition(to);
      const step: PixelPoint = [x - from[0], y - from[1]];
      if (Number.isNaN(index))
        return onChange([
          ...all,
          newInclusion(editing, inSpace(from, sliceHeight(geometry, slice)), Math.hypot(...step)),
        ]);
      const center = inSpace(step, 0).map((by, axis) =>
        rounded(all[index].center[axis] + by, geometry),
      );
      onChange(all.with(index, { ...all[index], center }));
    };
    return { move };
  };
}

/** Half its sides in a slice that lies `offset` from its centre, and whether it is round there. */
function sectionOf(inclusion: Inclusion, { plane }: SliceFrame, offset: number, longest: number) {
  const axes = axesOf(plane);
  if (inclusion.shape === "box") {
    const isCut = Math.abs(offset) <= (inclusion.size[plane.normal] ?? 0) / 2;
    return { halves: axes.map((axis) => (isCut ? inclusion.size[axis] / 2 : NaN)), isRound: false };
  }
  const chord = Math.sqrt(inclusion.radius ** 2 - offset ** 2);
  if (inclusion.shape !== "cylinder") return { halves: [chord, chord], isRound: true };
  const [along, half] = [
    AXIS_NAMES.indexOf(inclusion.axis ?? "z"),
    (inclusion.height ?? 2 * longest) / 2,
  ];
  if (along !== plane.normal)
    return { halves: axes.map((axis) => (axis === along ? half : chord)), isRound: false };
  return {
    halves: axes.map(() => (Math.abs(offset) <= half ? inclusion.radius : NaN)),
    isRound: true,
  };
}

export function InclusionOutlines({
  slice,
  projection,
  editing,
}: {
  slice: SliceFrame;
  projection: Viewport;
  editing: Editing;
}) {
  const outlines = inclusionsOf(editing).map((inclusion, index) => {
    const offset =
      (inclusion.center[slice.plane.normal] ?? 0) - sliceHeight(editing.geometry, slice);
    const { halves, isRound } = sectionOf(
      inclusion,
      slice,
      offset,
      Math.max(...editing.setup.domain.size),
    );
    if (!halves.every((half) => half > 0)) return null;
    const [across, along] = axesOf(slice.plane).map((axis) => inclusion.center[axis]);
    const place = (reach: number) =>
      projection.toScreen(slice.toPixel([across + reach * halves[0], along + reach * halves[1]]));
    const [[x, y], corner] = [place(0), place(1)];
    const [rx, ry] = [Math.abs(corner[0] - x), Math.abs(corner[1] - y)];
    const box = { x: x - rx, y: y - ry, width: 2 * rx, height: 2 * ry, rx: isRound ? rx : 0 };
    return (
      <g class="shape">
        <rect class="halo" {...box} />
        <rect {...box} data-inclusion={index} />
        <text x={x} y={y + 4}>
          {index + 1}
        </text>
      </g>
    );
  });
  return <>{outlines}</>;
}

interface NumberFieldProps {
  name: string;
  number: number;
  value: number;
  /** What the value must be, unless it is that. */
  lack?: (value: number) => string | false;
  onCommit: (value: number) => void;
}

const POSITIVE = (value: number) => value <= 0 && "more than 0";
const NOT_NEGATIVE = (value: number) => value < 0 && "0 or more";

/** A mistyped number stays in its field with its fault, and the phantom keeps the last sound one. */
function NumberField({ name, number, value, lack, onCommit }: NumberFieldProps) {
  const [refused, setRefused] = useState<{ text: string; wanted: string }>();
  useEffect(() => setRefused(undefined), [value]);
  const [faultId, shown] = [useId(), String(significant(value, 5))];
  const commit = (text: string) => {
    const typed = tryParse(parseNumber, text);
    const wanted = typed === undefined ? "a number" : lack?.(typed);
    setRefused(wanted ? { text, wanted } : undefined);
    if (typed !== undefined && !wanted) onCommit(typed);
  };
  return (
    <>
      <label>
        {name}
        <TextInput
          label={`${name} of inclusion ${number}`}
          value={refused?.text ?? shown}
          faultId={refused && faultId}
          onCommit={commit}
        />
      </label>
      {refused && (
        <p class="fault" id={faultId} role="alert">
          Give {refused.wanted} as {name}. It is still {shown}.
        </p>
      )}
    </>
  );
}

export function InclusionFields({ editing }: { editing: Editing }) {
  const [all, unit] = [inclusionsOf(editing), printed(editing.geometry.units.length)];
  const cards = all.map((inclusion, index) => {
    const set = (changes: object) =>
      editing.onChange(all.with(index, { ...inclusion, ...changes }));
    const input = (
      name: string,
      value: number,
      changes: (value: number) => object,
      lack?: NumberFieldProps["lack"],
    ) => (
      <NumberField
        {...{ name, value, lack }}
        number={index + 1}
        onCommit={(typed) => set(changes(typed))}
      />
    );
    return (
      <div class="inclusion">
        <div class="heading">
          <h3>
            {index + 1}. {inclusion.shape} <span>({unit})</span>
          </h3>
          <IconButton
            icon="close"
            label={`Delete inclusion ${index + 1}`}
            onClick={() => editing.onChange(all.toSpliced(index, 1))}
          />
        </div>
        <div class="numbers">
          {inclusion.center.map((at, axis) =>
            input(AXIS_NAMES[axis], at, (typed) => ({
              center: inclusion.center.with(axis, typed),
            })),
          )}
          {inclusion.shape !== "box" &&
            input("radius", inclusion.radius, (radius) => ({ radius }), POSITIVE)}
          {(["mua", "musp"] as const).map((name) =>
            input(
              COEFFICIENT_LOOKS[name].symbol,
              inclusion[name] ?? editing.background[name],
              (typed) => ({ [name]: typed }),
              name === "mua" ? NOT_NEGATIVE : POSITIVE,
            ),
          )}
        </div>
      </div>
    );
  });
  return <>{cards}</>;
}
