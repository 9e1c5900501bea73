// What is said of a fit of known regions.
import type { Catalogue } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { percent } from "../../core/wording.js";

export const REGIONS_MESSAGES = {
  "regions-missing": () => words`A fit of regions needs their labels. Give ${option("regions")}.`,
  "labels-too-many": (v: { labels: number; maxLabels: number }) =>
    words`${option("regions")} holds ${v.labels} labels, and a fit takes at most ${v.maxLabels}. Merge some, or reconstruct an image with them.`,
  "label-outside": (v: { label: number }) =>
    words`Label ${v.label} of ${option("regions")} lies outside the medium, and was not fitted.`,
  "labels-outside": () =>
    words`${option("regions")} labels nothing but the medium's surface. Check that it covers the setup's box.`,
  "regions-misfit": (v: { misfitShare: number; hasReference: boolean }) => {
    const remedy = v.hasReference
      ? "Check that no fibre moved."
      : words`Check the setup and ${option("irf")}, or give a ${option("reference")}.`;
    return words`Uniform regions miss the curves by ${percent(v.misfitShare)} beyond the noise. Check that ${option("regions")} covers the setup's box, with x along its rows, and marks all that differs. ${remedy}`;
  },
  "regions-poorly-determined": (v: {
    coefficient: "mua" | "musp";
    labels: number[];
    errorShare: number;
  }) =>
    `The curves hardly determine the ${v.coefficient === "mua" ? "μa" : "μs′"} of ${v.labels.length > 1 ? "labels" : "label"} ${v.labels.join(", ")}: the error is over ${percent(v.errorShare)}, and the value is drawn towards the bulk. Record more light, place fibres nearer, or merge labels.`,
  "regions-unsettled": () =>
    "The regions' coefficients were still changing when the fit ended. Merge labels that the light hardly reaches.",
} satisfies Catalogue;
