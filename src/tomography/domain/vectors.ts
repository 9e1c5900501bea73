import type { Vector } from "./problem.js";

export const AXES = [0, 1, 2] as const;

export function vector(coordinate: (axis: 0 | 1 | 2) => number): Vector {
  return [coordinate(0), coordinate(1), coordinate(2)];
}

/** `from + scale · step`. */
export function moved(from: Vector, step: Vector, scale: number): Vector {
  return [from[0] + scale * step[0], from[1] + scale * step[1], from[2] + scale * step[2]];
}

export function dot3(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function distance(a: Vector, b: Vector): number {
  const step = moved(a, b, -1);
  return Math.sqrt(dot3(step, step));
}

export function unit(direction: Vector): Vector {
  return moved([0, 0, 0], direction, 1 / Math.sqrt(dot3(direction, direction)));
}
