import { greatest } from "d3-array";
import { findingIn } from "../../core/findings.js";
import { judge } from "../../fitting/misfit.js";
import { MESSAGES, type LifetimeFindings } from "../messages.js";
import type { PooledFit } from "../model.js";

type Judged = Pick<PooledFit, "misfit" | "cause"> & { name?: string };

/**
 * Tells of the misfit of the field, or of named regions or points. Gross misfit in half of them
 * refuses the run. Returns those that are to have no result.
 */
export function reportMisfit<Row extends Judged>(
  rows: readonly Row[],
  findings: LifetimeFindings,
  force = false,
): Set<Row> {
  const [doubtful, gross] = (["doubtful", "gross"] as const).map((verdict) =>
    rows.filter(({ misfit }) => judge(misfit) === verdict),
  );
  const describe = (some: Row[]) => {
    const { misfit, cause } = greatest(some, (row) => row.misfit.share) ?? some[0];
    return {
      names: some.flatMap(({ name }) => name ?? []),
      share: misfit.share,
      reducedChi2: misfit.reducedChi2,
      ...(cause && { cause: findingIn(MESSAGES, "note", cause) }),
    };
  };
  if (2 * gross.length >= rows.length && gross.length > 0) {
    findings.refuse("misfit-gross", describe(gross));
  } else if (gross.length > 0) findings.warn("misfit-gross", describe(gross));
  if (doubtful.length > 0) findings.warn("misfit", describe(doubtful));
  const mixed = rows.filter(
    ({ misfit, cause }) =>
      judge(misfit) === "sound" && misfit.share > 0 && cause?.[0] === "mixture",
  );
  if (mixed.length > 0) findings.note("misfit", describe(mixed));
  return new Set(force ? [] : gross);
}
