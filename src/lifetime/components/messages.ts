import { option, words } from "../../core/message.js";
import { percent } from "../../core/wording.js";
import type { Component } from "../results.js";
import { formatTime } from "../wording.js";

const irf = option("irf");
const shift = (seconds: number) =>
  `${formatTime(Math.abs(seconds), 2)} ${seconds < 0 ? "earlier" : "later"} than the response`;

function listComponents(components: readonly Component[]): string {
  const isKnown = ({ lifetimeSeconds, lifetimeSeSeconds, share, shareSe }: Component) =>
    lifetimeSeSeconds < lifetimeSeconds && share > 0 && shareSe < 1;
  const each = ({ lifetimeSeconds, lifetimeSeSeconds, share, shareSe }: Component) =>
    `${formatTime(lifetimeSeconds, 2)} ± ${percent(lifetimeSeSeconds / lifetimeSeconds)} with a share of ${share.toFixed(2)} ± ${shareSe.toFixed(2)}`;
  return components.every(isKnown)
    ? `: the best fit has ${components.map(each).join(", and ")}`
    : "";
}

export const COMPONENT_MESSAGES = {
  "response-empty": () =>
    words`The response shows no pulse that rises above its background. Check ${irf} or ${option("reference")}.`,
  "response-untimed": (v: { bins: number; frames: number }) =>
    words`The response has ${v.bins} bins and no times, and the decay has ${v.bins === v.frames ? "uneven gates" : v.frames}. Give ${irf} even times with their unit, as in a column headed time_ns.`,
  "period-differs": (v: { periodSeconds: number }) =>
    words`The decays hold more light of earlier pulses than a period of ${formatTime(v.periodSeconds, 3)} leaves, so the period was fitted. Check ${option("decay.periodSeconds")}.`,
  "response-too-wide": (v: { widthSeconds: number; periodSeconds: number }) =>
    words`The response is ${formatTime(v.widthSeconds, 2)} wide, and the pulses come every ${formatTime(v.periodSeconds, 3)}. Check ${option("decay.periodSeconds")}, and the unit of the times in ${irf}.`,
  "response-shifted": (v: { shiftSeconds: number }) =>
    `The decays fit best as ${shift(v.shiftSeconds)}.`,
  "response-far": (v: { shiftSeconds: number; widthSeconds: number }) =>
    words`The decays fit best as ${shift(v.shiftSeconds)}, which is only ${formatTime(v.widthSeconds, 2)} wide. Check that ${irf} was measured with the same detector and settings.`,
  "response-differs": () =>
    words`Check that ${irf} was measured with the same detector and settings, and check ${option("decay.periodSeconds")}.`,
  "prompt-light-fitted": (v: { share: number }) =>
    `${percent(v.share)} of the light comes with the pulse, as scattered light or a lifetime too short to measure does. It is left out of the lifetimes and the shares.`,
  "shares-from-start": (v: { fromSeconds: number }) =>
    words`With no response, the shares count the photons from ${formatTime(v.fromSeconds)} on, and the tail of the pulse may pass for a short lifetime. ${irf} allows for both.`,
  "components-unresolved": (v: {
    components: Component[];
    hasMisfit: boolean;
    hasResponse: boolean;
  }) => {
    const { length } = v.components;
    const remedy = v.hasMisfit
      ? words`The fit misses the decays too, so check ${irf}${v.hasResponse ? "" : ", which is missing,"} and ${option("decay.periodSeconds")}.`
      : "More light may help.";
    return words`The photons cannot tell ${length} lifetimes apart${listComponents(v.components)}. Set ${option("components")} to ${length - 1} for ${length > 2 ? "apparent lifetimes" : "an apparent lifetime"}. ${remedy}`;
  },
};
