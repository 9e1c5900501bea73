// How each of many point decays is fitted, once what they share has been found.
import type { MisfitMeasure } from "../../fitting/misfit.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { FrameSums } from "../frames/groups.js";
import type { LifetimeEntry, LifetimeFindings } from "../messages.js";
import type { DecayModelFit, Mixture } from "../results.js";
import { fittedBackground, fitOneDecay, lifetimeSdOf } from "./fit.js";
import { DecayFitter, type DecayNoise } from "./fitter.js";
import type { DecayOptions, Timing } from "./timing.js";
import { findDecayWindow, liveGates, poolByLifetime, sharedStart } from "./window.js";

/** All points, in the order of the gates. */
export interface PointSums {
  whole: FrameSums;
  /** Those that were measured in every gate. */
  complete: readonly FrameSums[];
  frames: number;
  isEmpty: (frame: number) => boolean;
}

export interface FittedPoint {
  /** NaN if no decay stands clear of the noise. */
  lifetimeSeconds: number;
  lifetimeSeSeconds: number;
  amplitude: number;
  background: number;
  /** The gates from `first` up to `end` were fitted. `fitted` and `sds` are NaN in the others. */
  first: number;
  end: number;
  fitted: number[];
  sds: number[];
  /** Whether its own data rule out a start at the first gate. */
  startsLater: boolean;
  noise: DecayNoise;
  misfit: MisfitMeasure;
  cause?: LifetimeEntry;
  further?: Partial<Mixture> & { phaseDegrees?: number; modulation?: number };
}

export interface PointFitter {
  shared?: DecayModelFit & { frequencyHz?: number };
  /** Present if all points together show whether they start at the first gate. */
  startsLater?: boolean;
  fit(point: FrameSums): FittedPoint;
}

/** One lifetime from each decay's tail. */
export function tailFitter(
  workspace: Workspace,
  timing: Timing,
  { whole, complete, isEmpty }: PointSums,
  { decay }: { decay: DecayOptions },
  findings: LifetimeFindings,
): PointFitter {
  const fitter = new DecayFitter(workspace, timing);
  const record = { values: whole.sums, live: liveGates(fitter, isEmpty) };
  const window = findDecayWindow(fitter, record, decay, findings);
  const isShared = decay.fitFromSeconds === undefined && complete.length > 1;
  const shared = isShared
    ? sharedStart(fitter, poolByLifetime(fitter, complete, window), window)
    : undefined;
  const range = { ...window, first: shared?.first ?? window.first };
  return {
    startsLater: shared?.startsLater,
    fit({ sums }) {
      const fit = fitOneDecay(fitter, { values: sums }, range, decay);
      const { lifetimeSeconds, fitted, sds, startsLater, noise, misfit, cause } = fit;
      return {
        lifetimeSeconds,
        fitted,
        sds,
        startsLater,
        noise,
        misfit,
        cause,
        lifetimeSeSeconds: lifetimeSdOf(fit),
        amplitude: fit.signal.find((value) => !Number.isNaN(value)) ?? NaN,
        background: fittedBackground(fit),
        first: fit.best.first,
        end: fit.best.end,
      };
    },
  };
}
