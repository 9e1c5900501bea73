import { option, words } from "../../core/message.js";
import type { Component } from "../results.js";
import { formatTime, percent } from "../wording.js";

const irf = option("irf");
const shift = (seconds: number) =>
  `${formatTime(Math.abs(seconds), 2)} ${seconds < 0 ? "earlier" : "later"} than the response`;

function listComponents(components: readonly Component[]): string {
  const isKnown = ({ lifetimeSeSeconds, share }: Component) =>
    Number.isFinite(lifetimeSeSeconds + share);
  const each = ({ lifetimeSeconds, lifetimeSeSeconds, share, shareSe }: Component) =>
    `${formatTime(lifetimeSeconds, 2)} ± ${percent(Math.min(lifetimeSeSeconds / lifetimeSeconds, 1))} with a share of ${share.toFixed(2)} ± ${Math.min(shareSe, 1).toFixed(2)}`;
  return components.every(isKnown)
    ? `: the best fit has ${components.map(each).join(", and ")}`
    : "";
}

export const COMPONENT_MESSAGES = {
  "response-empty": () =>
    words`The response shows no pulse that rises above its background. Check ${irf} or ${option("reference")}.`,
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
  "components-unresolved": ({ components }: { components: Component[] }) =>
    words`The photons cannot tell ${components.length} lifetimes apart${listComponents(components)}. Set ${option("components")} to ${components.length - 1}, or record more light.`,
};
