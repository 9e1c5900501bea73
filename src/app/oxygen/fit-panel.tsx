import type { Range } from "../../figures/figure.js";
import { OXYGEN_OPTIONS } from "../../commands/oxygen/options.js";
import { parseSeconds } from "../../commands/values.js";
import { useForm } from "../controls/form.js";
import { tryParse } from "../controls/text-input.js";
import { PanelView } from "../views/figure-view.js";
import { ResultPanel } from "../views/panel.js";
import type { DraggableRange } from "../views/range-markers.js";
import type { FitView } from "../worker/fit-view.js";

const { fitFrom, fitTo, fitAfterPulse } = OXYGEN_OPTIONS;
const ENDS = [fitFrom.flag, fitTo.flag];
const FLAGS = [...ENDS, fitAfterPulse.flag];

/** A time to a thousandth of the axis, as a user would type it. */
function typedTime(time: number, [low, high]: Range, unit: string): string {
  const decimals = Math.max(0, 3 - Math.floor(Math.log10(high - low)));
  return `${Number(time.toFixed(decimals))}${unit.replace("µ", "u")}`;
}

/** The markers stand where the settings say, and else where the fit found its ends. */
function useFittedRange({ panel, fitted }: FitView): DraggableRange | undefined {
  const { settings, set } = useForm();
  if (!fitted) return undefined;
  const [from, to] = ENDS.map(
    (flag, end) =>
      (tryParse(parseSeconds, settings[flag] ?? "") ?? fitted.seconds[end]) /
      parseSeconds(`1${fitted.unit}`),
  );
  return {
    name: "the fitted range",
    value: [from, to],
    onChange(value, end) {
      if (end === 0 && fitAfterPulse.flag in settings) set(fitAfterPulse.flag, "");
      set(ENDS[end], typedTime(value[end], panel.x.range ?? value, fitted.unit));
    },
  };
}

/** Measured frames with their fit and residuals. A decay's range can be dragged. */
export function FitPanel({ fit }: { fit: FitView }) {
  const { settings, set } = useForm();
  const range = useFittedRange(fit);
  const chosen = FLAGS.filter((flag) => flag in settings);
  return (
    <ResultPanel
      title="Fit"
      aside={
        <span>
          {fit.panel.title}{" "}
          {range && chosen.length > 0 && (
            <button class="link" onClick={() => chosen.forEach((flag) => set(flag, ""))}>
              Find the range
            </button>
          )}
        </span>
      }
    >
      <PanelView
        panel={fit.panel}
        label={`Fit and residuals of ${fit.panel.title}`}
        range={range}
      />
    </ResultPanel>
  );
}
