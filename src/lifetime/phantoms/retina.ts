import type { Image } from "../../core/images.js";
import { seededUniform } from "../../core/random.js";
import { phantomLifetimes, type Scene } from "./render.js";

/** A scene whose oxygen tension is known. */
export interface OxygenPhantom extends Scene {
  /** The truth, in mmHg. */
  po2: Image;
  labels: Image<Uint8Array>;
}

/** The size and the seed of a retina. */
export interface RetinaOptions {
  /** In pixels. Default 600. */
  width?: number;
  /** In pixels. Default 485. */
  height?: number;
  /** Default 1. */
  seed?: number;
}

/** The values in a retina's `labels`. */
export const RETINA_LABELS = { tissue: 0, artery: 1, vein: 2 };

const TISSUE = { counts: 100, mmHg: 25 };
const VESSEL_COUNTS = 2000;
const VEIN_MMHG = 35;
const ARTERY_MMHG = { atDisc: 60, atCorner: 42 };
const THINNEST_RADIUS = 1;
const PIXELS_BETWEEN_FORKS = 75;

interface Tip {
  x: number;
  y: number;
  heading: number;
  radius: number;
  label: number;
}

/** Paints a round piece of vessel, which is brightest along its middle. */
function paintVessel(phantom: OxygenPhantom, { x, y, radius, label }: Tip, mmHg: number): void {
  const { width, height, data: labels } = phantom.labels;
  const [left, right] = [Math.max(Math.ceil(x - radius), 0), Math.min(x + radius, width - 1)];
  const [top, bottom] = [Math.max(Math.ceil(y - radius), 0), Math.min(y + radius, height - 1)];
  for (let row = top; row <= bottom; row++) {
    for (let column = left; column <= right; column++) {
      const offCentre = ((column - x) ** 2 + (row - y) ** 2) / radius ** 2;
      if (offCentre > 1) continue;
      const i = row * width + column;
      const counts = VESSEL_COUNTS * (0.6 + 0.4 * Math.sqrt(1 - offCentre));
      const before = labels[i] === label ? phantom.brightness.data[i] : 0;
      phantom.brightness.data[i] = Math.max(before, counts);
      phantom.po2.data[i] = mmHg;
      labels[i] = label;
    }
  }
}

/** Grows one trunk and its branches outward from the optic disc. */
function grow(phantom: OxygenPhantom, trunk: Tip, disc: number[], random: () => number): void {
  const { width, height } = phantom.labels;
  const [discX, discY, discRadius] = disc;
  const reach = Math.hypot(width, height) / 2;
  const taper = (THINNEST_RADIUS / trunk.radius) ** (1 / (1.6 * reach));
  const tips = [trunk];
  for (const tip of tips) {
    for (let bend = 0; tip.radius >= THINNEST_RADIUS; tip.radius *= taper) {
      const distance = Math.hypot(tip.x - discX, tip.y - discY);
      const fall = Math.min(Math.max(distance - discRadius, 0) / reach, 1);
      const artery = ARTERY_MMHG.atDisc + fall * (ARTERY_MMHG.atCorner - ARTERY_MMHG.atDisc);
      paintVessel(phantom, tip, tip.label === RETINA_LABELS.artery ? artery : VEIN_MMHG);
      if (distance > 1.2 * reach) break;
      const outward = Math.atan2(tip.y - discY, tip.x - discX);
      bend = 0.95 * bend + 0.014 * (random() - 0.5);
      tip.heading += bend + 0.008 * Math.sin(outward - tip.heading);
      tip.x += Math.cos(tip.heading);
      tip.y += Math.sin(tip.heading);
      if (random() * PIXELS_BETWEEN_FORKS * Math.max(reach / 400, 0.4) > 1) continue;
      const turn = (random() < 0.5 ? -1 : 1) * (0.5 + 0.5 * random());
      const radius = tip.radius * (0.45 + 0.25 * random());
      tips.push({ ...tip, heading: tip.heading + turn, radius });
      tip.radius *= 0.94;
    }
  }
}

/**
 * A rat's retina: branching arteries from 60 mmHg, falling outward, and veins at 35 mmHg, in dim
 * tissue at 25 mmHg. Its lifetimes are those of `PHANTOM_PROBE`.
 */
export function retinaPhantom(options: RetinaOptions = {}): OxygenPhantom {
  const { width = 600, height = 485, seed = 1 } = options;
  const filled = (value: number) => ({
    data: new Float32Array(width * height).fill(value),
    width,
    height,
  });
  const phantom = {
    po2: filled(TISSUE.mmHg),
    brightness: filled(TISSUE.counts),
    lifetimeSeconds: filled(0),
    labels: { data: new Uint8Array(width * height), width, height },
  };
  const random = seededUniform(seed);
  const size = Math.sqrt(width * height);
  const disc = [width * (0.4 + 0.2 * random()), height * (0.4 + 0.2 * random()), 0.06 * size];
  const trunks = 2 * Math.round(Math.min(Math.max(size / 70, 2), 7));
  for (let index = 0; index < trunks; index++) {
    const heading = (2 * Math.PI * (index + 0.4 * random())) / trunks;
    const label = index % 2 === 0 ? RETINA_LABELS.artery : RETINA_LABELS.vein;
    const radius = Math.max(size / 90, 3) * (label === RETINA_LABELS.vein ? 1.1 : 0.9);
    const [x, y] = [disc[0] + disc[2] * Math.cos(heading), disc[1] + disc[2] * Math.sin(heading)];
    grow(phantom, { x, y, heading, radius, label }, disc, random);
  }
  return { ...phantom, lifetimeSeconds: phantomLifetimes(phantom.po2) };
}
