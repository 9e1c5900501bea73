// Point decays have no map, so their fits and figures take its place.
import { leastIndex } from "d3-array";
import type { Panel } from "../../figures/figure.js";
import { freshness } from "../controls/activity.js";
import type { Activity } from "../tasks/use-task.js";
import { PanelView } from "../views/figure-view.js";
import { ResultPanel } from "../views/panel.js";
import type { DecaysView } from "../worker/decays.js";
import { Colours } from "./colours.js";
import { ComponentsPanel } from "./components-panel.js";
import { EstimatesTable } from "./estimates-table.js";
import { FitPanel } from "./fit-panel.js";
import type { Looking } from "./looking.js";
import { displaysOf } from "./units.js";

interface DecaysProps extends Looking {
  view: DecaysView;
  activity: Activity;
}

/** The decay whose marker or dot is nearest to a click. */
function decayAt(panel: Panel, x: number, y: number): number | undefined {
  if (panel.kind === "plot")
    return leastIndex(Array.from(panel.series[0].x), (at) => Math.abs(at - x));
  const markers = panel.kind === "map" ? (panel.markers ?? []) : [];
  return leastIndex(markers, (marker) => Math.hypot(marker.x - x, marker.y - y));
}

function Choosable({
  panel,
  label,
  setLook,
}: Pick<Looking, "setLook"> & { panel: Panel; label: string }) {
  return (
    <PanelView {...{ panel, label }} onPick={(x, y) => setLook({ decay: decayAt(panel, x, y) })} />
  );
}

export function DecayFigures({ view, activity, look, setLook }: DecaysProps) {
  const { survey, quantity, typical } = view;
  const colouring = survey?.kind === "map" && survey.markerColouring;
  const [{ unitFactor }] = displaysOf(quantity, look.units, typical);
  return (
    <div class="decays" {...freshness(activity)}>
      <FitPanel fit={view.fit} />
      {colouring && (
        <ResultPanel title="Survey" aside={<span>Click a point for its fit</span>}>
          <Choosable panel={survey} label="The points on their survey" setLook={setLook} />
          <Colours
            layer={quantity}
            colourMap={colouring.colourMap ?? "viridis"}
            range={[colouring.range[0] / unitFactor, colouring.range[1] / unitFactor]}
            {...{ typical, look, setLook }}
          />
        </ResultPanel>
      )}
    </div>
  );
}

export function DecayResults({ view, activity, look, setLook }: DecaysProps) {
  const { rows, typical, decay, phasors } = view;
  return (
    <aside class="results" aria-label="Results" {...freshness(activity)}>
      <ResultPanel title="Decays" aside={<span>± standard error</span>}>
        <EstimatesTable
          heading="Point"
          displays={displaysOf(view.quantity, look.units, typical)}
          selected={decay}
          selectorOf={(index) => () => setLook({ decay: index })}
          nameOf={(index) => (
            <button class="plain" title={rows[index].name} aria-pressed={index === decay}>
              {rows[index].name}
            </button>
          )}
          {...{ rows, typical }}
        />
      </ResultPanel>
      <ComponentsPanel components={view.components} />
      {rows.length > 1 && (
        <ResultPanel title="All points">
          <Choosable panel={view.points} label="Each point's value" setLook={setLook} />
        </ResultPanel>
      )}
      {phasors && (
        <ResultPanel title="Phasor">
          <PanelView panel={phasors} />
        </ResultPanel>
      )}
    </aside>
  );
}
