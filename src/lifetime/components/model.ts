// A decay is the pulse convolved with each lifetime, on a background, and perhaps with prompt light.
import { min, pairs, range } from "d3-array";
import type { Values } from "../../fitting/linear.js";
import type { Doubles } from "../../wasm/arena.js";
import { convolveDecay } from "../../wasm/lifetime/components.js";
import type { Workspace } from "../../wasm/workspace.js";
import { backgroundShapes, type DecayOptions, type Timing } from "../decays/timing.js";
import type { ResponseShape } from "./response.js";

/** How the pulse reached the detector. */
export interface PulseTiming {
  /** How much later the decays' clock reads than the response's. */
  shiftSeconds: number;
  /** The pulse's width over the response's, which a detector's colour or count rate may change. */
  stretch: number;
  /** Infinite if earlier pulses leave no light. */
  periodSeconds: number;
  /** The index of an error of the pulse, of which `ERROR_STEP` is added to it. */
  pulseError?: number;
}

/** Errors are followed through a fit at this share of their size, where it is linear. */
export const ERROR_STEP = 0.01;

/** What is fitted, and to which gates. */
export interface Design {
  model: DecayModel;
  components: number;
  first: number;
  end: number;
  /** Whether scattered light or fluorescence comes with the pulse. */
  hasPrompt: boolean;
  /** Whether the period that was given is set aside. */
  triesOwnPeriod?: boolean;
  weighsEqually: boolean;
  /** For each gate, the variance that the pulse's noise gives a decay of one photon. */
  pulseVariances?: Float64Array;
}

/** Prompt light is a decay of this many of the pulse's bins. */
const PROMPT_BINS = 1e-3;
/** Times that were saved as text are even to within this share of a step. */
const ROUNDING = 0.1;

const stepsOf = (times: readonly number[]) => pairs(times, (a, b) => b - a);

/** The width of the bins, if the frames are bins or evenly spaced gates. */
export function evenStepSeconds(options: DecayOptions): number | undefined {
  const { binWidthSeconds, gateTimesSeconds: times = [] } = options;
  const step = (times[times.length - 1] - times[0]) / (times.length - 1);
  const isEven = stepsOf(times).every((each) => Math.abs(each - step) < ROUNDING * step);
  return binWidthSeconds ?? (isEven ? step : undefined);
}

/** Its blocks last as long as the caller's scope. */
export class DecayModel {
  readonly timing: Timing;
  readonly pulse: ResponseShape;
  /** The least time from one gate's opening to the next. */
  readonly stepSeconds: number;
  /** As it was given. */
  readonly periodSeconds: number;
  readonly backgrounds: Float64Array[];
  readonly #workspace: Workspace;
  readonly #gates: Doubles;
  readonly #shares: Doubles;
  readonly #withErrors: Doubles[];

  constructor(workspace: Workspace, timing: Timing, options: DecayOptions, pulse: ResponseShape) {
    const { gates } = timing;
    const { shares, errors, middleSeconds, binSeconds } = pulse;
    this.timing = timing;
    this.pulse = pulse;
    this.periodSeconds = options.periodSeconds ?? Infinity;
    this.stepSeconds = min(stepsOf(gates.map((gate) => gate.opensSeconds))) ?? NaN;
    this.backgrounds = backgroundShapes(timing).map((shape) => Float64Array.from(shape));
    // A camera's response was taken through its gate, and so holds the gate's width already.
    const [gateSeconds] = [options.gateWidthSeconds].flat();
    const isMeasured = pulse.widthSeconds > 0;
    const commonSeconds =
      gateSeconds === undefined
        ? (evenStepSeconds(options) ?? binSeconds)
        : isMeasured
          ? binSeconds
          : gateSeconds;
    const edges = gates.flatMap(({ opensSeconds, widthSeconds = commonSeconds }) =>
      [opensSeconds, opensSeconds + widthSeconds].map((time) => time - middleSeconds),
    );
    this.#workspace = workspace;
    this.#gates = workspace.copyIn(Float64Array.from(edges));
    this.#shares = workspace.copyIn(shares);
    this.#withErrors = errors.map((error) =>
      workspace.copyIn(shares.map((share, bin) => share + ERROR_STEP * error[bin])),
    );
  }

  /** The share of a decay's photons that each gate collects. A lifetime of 0 is prompt light. */
  shape(lifetimeSeconds: number, instrument: PulseTiming): Float64Array {
    const { shiftSeconds, stretch, periodSeconds, pulseError } = instrument;
    const { middleSeconds, startSeconds } = this.pulse;
    const binSeconds = stretch * this.pulse.binSeconds;
    const shares = pulseError === undefined ? this.#shares : this.#withErrors[pulseError];
    return convolveDecay(this.#workspace, shares, this.#gates, {
      lifetime: Math.max(lifetimeSeconds / binSeconds, PROMPT_BINS),
      scale: 1 / binSeconds,
      shift: (shiftSeconds + stretch * (startSeconds - middleSeconds)) / binSeconds,
      period: periodSeconds < Infinity ? periodSeconds / binSeconds : 0,
    });
  }

  /** The derivative of that shape by the lifetime's logarithm, of any order. */
  derivative(lifetimeSeconds: number, instrument: PulseTiming, order: number): Float64Array {
    const step = order > 1 ? 0.15 : 1e-3;
    let rows = range(order + 1).map((at) =>
      this.shape(lifetimeSeconds * Math.exp((at - order / 2) * step), instrument),
    );
    while (rows.length > 1) rows = pairs(rows, (a, b) => b.map((each, k) => (each - a[k]) / step));
    return rows[0];
  }
}

/** The shapes of the light that is no decay. */
export function otherShapes({ model, hasPrompt }: Design, instrument: PulseTiming): Values[] {
  return [...(hasPrompt ? [model.shape(0, instrument)] : []), ...model.backgrounds];
}

/** The time from the first fitted gate to the end of the last. */
export const spanSeconds = ({ model: { timing, stepSeconds }, first, end }: Design) =>
  timing.gates[end - 1].opensSeconds - timing.gates[first].opensSeconds + stepSeconds;

/** The shortest and the longest lifetime that the gates can show. */
export const lifetimeLimits = (design: Design) =>
  [design.model.stepSeconds / 10, 20 * spanSeconds(design)] as const;
