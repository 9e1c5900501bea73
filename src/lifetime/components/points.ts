// Point decays behind a response or with several lifetimes.
import { max } from "d3-array";
import type { Workspace } from "../../wasm/workspace.js";
import type { PointFitter, PointSums } from "../decays/point-fitter.js";
import type { DecayOptions, Timing } from "../decays/timing.js";
import type { LifetimeFindings } from "../messages.js";
import type { ComponentOptions } from "../options.js";
import { concludeField, prepareField } from "./field.js";
import { gateCurvesOf, fitOwn, mixtureOf, sdOf } from "./own-fit.js";
import { phasorOf, phasorRows } from "./phasor.js";

export function componentFitter(
  workspace: Workspace,
  timing: Timing,
  points: PointSums,
  options: ComponentOptions & { decay: DecayOptions; frequencyHz?: number },
  findings: LifetimeFindings,
): PointFitter {
  const { whole, poolOf, fitSets, frequencyHz } = prepareField(
    workspace,
    timing,
    points,
    options,
    findings,
  );
  const field = concludeField(fitSets(points.complete), whole, findings);
  const { shared, asPixels, common, components, response } = field;
  const { design } = asPixels.solved;
  const rows =
    options.irf && phasorRows(asPixels.solved, shared[0].solved.state.lifetimes, frequencyHz);
  return {
    shared: { components, response, ...(rows && { frequencyHz }) },
    fit(set) {
      const pool = poolOf(set);
      const fit = fitOwn(shared, pool);
      const curves = gateCurvesOf(fit);
      const hasPhasor = rows && fit.values[0] > 0 && pool.values.every(Number.isFinite);
      const phasor = hasPhasor
        ? phasorOf(rows, pool.values, fit.solved.weights[0].variances)
        : undefined;
      return {
        ...curves,
        lifetimeSeconds: fit.values[0],
        lifetimeSeSeconds: sdOf(fit, common, 0),
        amplitude: max(curves.signal) ?? NaN,
        first: design.first,
        end: design.end,
        startsLater: false,
        noise: pool.noise,
        misfit: fit.misfit,
        cause: fit.cause,
        further: {
          ...mixtureOf(fit, common),
          ...(phasor && { phaseDegrees: phasor.phaseDegrees, modulation: phasor.modulation }),
        },
      };
    },
  };
}
