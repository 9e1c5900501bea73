import { concerning, LumitauError } from "../../core/errors.js";
import { formatNumber } from "../../figures/format.js";
import { readResponse } from "../../io/curves/read.js";
import { formatCurves } from "../../io/curves/text.js";
import { encodeSnirf } from "../../io/snirf/write.js";
import { simulateCurves } from "../../tomography/simulate.js";
import { timeUnitNs } from "../../tomography/setup/units.js";
import type { Execute } from "../command.js";
import { baseName } from "../../core/paths.js";
import { fibreLayoutOf } from "./file-fibres.js";
import { printed, unitsOf } from "../../reports/dot/geometry.js";
import { checkSetupFile, loadSetup } from "./inputs.js";
import type { SIMULATE_OPTIONS } from "./options.js";

/** Endings that promise a format which is not written. */
const OTHER_FORMAT = /\.(tiff?|png|np[yz]|mat|h5|hdf5|nii|gz|xlsx?|json|ya?ml|tsv)$/i;

export const execute: Execute<typeof SIMULATE_OPTIONS> = async function* (context) {
  const { inputs, values, open, run, out = "curves.csv" } = context;
  if (OTHER_FORMAT.test(out)) {
    throw new LumitauError("invalid-option", `--out: "${out}" must end in .csv or .snirf.`);
  }
  const { mask, irf: irfPath, wavelengthNm, ...options } = values;
  const { setup, written, findings } = await loadSetup(inputs[0], open, mask);
  await checkSetupFile(inputs[0], setup);
  const { signal } = run;
  const irf =
    irfPath === undefined
      ? undefined
      : await readResponse(await open(irfPath), { wavelengthNm, signal });
  const curves = await simulateCurves(setup, { ...options, irf, ...run });

  const units = unitsOf(setup);
  const content = /\.snirf$/i.test(out)
    ? await concerning(out, () =>
        encodeSnirf(curves, { ...fibreLayoutOf(setup), wavelengthNm, signal }),
      )
    : formatCurves(curves, units.time);
  yield { name: baseName(out), content };

  const { pairs, timesNs } = curves;
  const [first, last] = [timesNs[0], timesNs[timesNs.length - 1]].map((ns) =>
    formatNumber(ns / timeUnitNs(setup)),
  );
  return {
    lines: [
      `Curves: ${pairs.length}, at ${timesNs.length} times from ${first} to ${last} ${printed(units.time)}`,
    ],
    findings: [...findings.list, ...curves.findings],
    summary: {
      units,
      wavelengthNm: wavelengthNm ?? null,
      pairs: pairs.length,
      times: timesNs.length,
      settings: { solver: "exact", ...options, irf: irfPath, setup: written },
    },
  };
};
