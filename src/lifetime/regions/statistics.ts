import { dot } from "../../fitting/linear.js";
import type { LifetimeFindings } from "../messages.js";
import type { PooledFit } from "../model.js";
import { oxygenFromLifetime, oxygenSlope, type Probe } from "../probes/index.js";
import type { ArteriovenousDifference, LifetimeStatistics, OxygenStatistics } from "../results.js";

const NO_PHASOR = {
  phaseDegrees: NaN,
  phaseSeDegrees: NaN,
  modulation: NaN,
  modulationLifetimeSeconds: NaN,
};

/** The same pixels with no estimate. */
export function withoutEstimate({ intensity, misfit, curve }: PooledFit): PooledFit {
  return {
    intensity,
    misfit,
    curve,
    lifetimeSeconds: NaN,
    ownSdSeconds: NaN,
    sharedErrorsSeconds: [],
  };
}

export function lifetimeStatistics(
  label: Pick<LifetimeStatistics, "name" | "kind" | "pixels" | "usedPixels">,
  fit: PooledFit,
): LifetimeStatistics {
  const { intensity, phasor = NO_PHASOR, lifetimeSeconds, sharedErrorsSeconds: shared } = fit;
  return {
    ...label,
    intensity,
    ...phasor,
    lifetimeSeconds,
    lifetimeSeSeconds: Math.sqrt(fit.ownSdSeconds ** 2 + dot(shared, shared)),
    ...fit.mixture,
    reducedChi2: fit.misfit.reducedChi2,
  };
}

export function withOxygen(statistics: LifetimeStatistics, probe: Probe): OxygenStatistics {
  const { lifetimeSeconds, lifetimeSeSeconds } = statistics;
  return {
    ...statistics,
    po2MmHg: oxygenFromLifetime(lifetimeSeconds, probe),
    po2SeMmHg: Math.abs(oxygenSlope(lifetimeSeconds, probe)) * lifetimeSeSeconds,
  };
}

/** No calibration is wrong by this factor in the lifetime, and no gas at normal pressure holds more. */
const PLAUSIBLE = { lifetimeFactor: 1.5, mmHg: 1000 };

/** Warns of a field whose lifetime the probe cannot have, as after a slip in a unit. */
export function checkAgainstProbe(
  { lifetimeSeconds, lifetimeSeSeconds }: LifetimeStatistics,
  probe: Probe,
  findings: LifetimeFindings,
): void {
  const room = 3 * lifetimeSeSeconds;
  const [shortest, longest] = [lifetimeSeconds - room, lifetimeSeconds + room];
  const isLong = shortest > 0 && oxygenFromLifetime(shortest / PLAUSIBLE.lifetimeFactor, probe) < 0;
  if (isLong || oxygenFromLifetime(longest, probe) > PLAUSIBLE.mmHg) {
    findings.warn("lifetime-beyond-probe", { lifetimeSeconds, isLong });
  }
}

/** An error of the instrument moves both sides the same way, so most of it cancels. */
export function oxygenDifference(
  [first, second]: readonly PooledFit[],
  probe: Probe,
): Pick<ArteriovenousDifference, "differenceMmHg" | "seMmHg"> {
  const [a, b] = [first, second].map(({ lifetimeSeconds }) => oxygenSlope(lifetimeSeconds, probe));
  const shared = first.sharedErrorsSeconds.map(
    (error, index) => a * error - b * second.sharedErrorsSeconds[index],
  );
  const own = Math.hypot(a * first.ownSdSeconds, b * second.ownSdSeconds);
  return {
    differenceMmHg:
      oxygenFromLifetime(first.lifetimeSeconds, probe) -
      oxygenFromLifetime(second.lifetimeSeconds, probe),
    seMmHg: Math.sqrt(own ** 2 + dot(shared, shared)),
  };
}
