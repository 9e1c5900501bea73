import { option, words } from "../../core/message.js";
import { formatTime, listNames } from "../wording.js";

const fitFrom = option("decay.fitFromSeconds");

export const DECAY_MESSAGES = {
  "decay-starts-later": ({ fromSeconds }: { fromSeconds: number }) =>
    words`The first frames do not follow one decay, as with the pulse, prompt light or mixed lifetimes, so the decay is fitted from about ${formatTime(fromSeconds)}. ${fitFrom} sets another start.`,
  "start-after-pulse": (v: { pulseEndSeconds: number; delaySeconds: number; isSeen: boolean }) =>
    words`${v.isSeen ? `The pulse ends at ${formatTime(v.pulseEndSeconds)}` : "The record shows no pulse, which is taken to end at time 0"}, and the decay is fitted from ${formatTime(v.delaySeconds)} after that. ${fitFrom} sets another start.`,
  "start-missed": ({ fromSeconds }: { fromSeconds: number }) =>
    words`The frames begin at ${formatTime(fromSeconds)}, after the fit should, so a calibration may not hold. Keep the pulse's frames, or give ${fitFrom}.`,
  "decay-ends-early": ({ frames, toSeconds }: { frames: number; toSeconds: number }) =>
    words`The last ${frames === 1 ? "frame is empty or does" : `${frames} frames are empty or do`} not follow the decay, so it is fitted up to ${formatTime(toSeconds)}. ${option("decay.fitToSeconds")} sets another end.`,
  "too-few-gates": ({ frames }: { frames: number }) =>
    `${frames} frames are too few to show prompt light, so the first must open after it.`,
  "noise-uncertain": () =>
    words`So few gates say little about the noise, so the standard errors are rough. If there is prompt light, set ${fitFrom} to its end.`,
  "second-pulse": ({ atSeconds }: { atSeconds: number }) =>
    words`The signal falls and then rises again near ${formatTime(atSeconds)}, so it is not one decay. To leave out the next pulse, set ${option("decay.fitToSeconds")}. For several decays in one stack, set ${option("framesPerPoint")}. If the frames are phase steps, give ${option("frequencyHz")} and no timing.`,
  "no-decay": ({ names }: { names: string[] }) =>
    `No decay that these bins can measure stands clear of the noise in ${listNames(names)}, so there is no lifetime.`,
  "decay-too-slow": ({ spanSeconds }: { spanSeconds: number }) =>
    `Over ${formatTime(spanSeconds)} the mean signal falls in a straight line, if at all, so no decay can be told from the background. Check which axis holds the frames, or record for longer.`,
  mixture: ({ components }: { components: number }) =>
    components === 1
      ? words`The decay is not one exponential, so the lifetime is an average that depends on the bins. Set ${option("components")} to 2 to fit a second lifetime, or calibrate the probe with the same timing.`
      : words`A further lifetime would explain it${components < 3 ? words`: set ${option("components")} to ${components + 1}` : ""}.`,
  "peak-flattened": () =>
    "The decay's first part is too low for its tail, as when a counter loses photons to dead time or a camera saturates. Use less light.",
  "start-too-early": ({ fromSeconds }: { fromSeconds: number }) =>
    words`Prompt light or the signal's rise lasts until about ${formatTime(fromSeconds)}, and biases the lifetime. Set ${fitFrom} to that, or leave it unset.`,
};
