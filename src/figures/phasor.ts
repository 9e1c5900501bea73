import type { Image } from "../core/images.js";
import { polarToCartesian } from "../wasm/raster.js";
import { withWorkspace } from "../wasm/workspace.js";
import type { DensityPanel, Marker } from "./figure.js";

const SEMICIRCLE_POINTS = 91;
const MARGIN = 0.1;

/** Each pixel's G = M cos φ and S = M sin φ, from its phase in degrees and its modulation. */
function phasorCoordinates(
  phase: Image,
  modulation: Image,
): Promise<{ g: Float32Array; s: Float32Array }> {
  return withWorkspace((workspace) => {
    const [g, s] = [workspace.copyIn(modulation.data), workspace.copyIn(phase.data)];
    polarToCartesian(workspace, g, s);
    return { g: workspace.copyOut(g), s: workspace.copyOut(s) };
  });
}

/** A phasor plot, with the semicircle on which single exponentials lie. It grows to hold the markers. */
export async function phasorPanel(
  phase: Image,
  modulation: Image,
  markers: readonly Marker[],
): Promise<DensityPanel> {
  const { g, s } = await phasorCoordinates(phase, modulation);
  const angles = Array.from(
    { length: SEMICIRCLE_POINTS },
    (_, point) => (Math.PI * point) / (SEMICIRCLE_POINTS - 1),
  );
  const semicircle = {
    x: angles.map((angle) => (1 + Math.cos(angle)) / 2),
    y: angles.map((angle) => Math.sin(angle) / 2),
  };
  const reach = (axis: "x" | "y", low: number, high: number) => {
    const positions = markers.map((marker) => marker[axis]);
    const ends = positions.flatMap((position) => [position - MARGIN, position + MARGIN]);
    return [Math.min(low, ...ends), Math.max(high, ...ends)] as const;
  };
  return {
    kind: "density",
    title: "Phasor plot",
    x: { label: "G", values: g, range: reach("x", -0.05, 1.05) },
    y: { label: "S", values: s, range: reach("y", 0, 0.77) },
    outlines: [semicircle],
    markers,
  };
}
