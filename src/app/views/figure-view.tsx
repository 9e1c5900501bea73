import { useRef } from "preact/hooks";
import type { Figure, Panel } from "../../figures/figure.js";
import { legendOf } from "../../figures/panels/plot.js";
import { valueAlong } from "../../figures/panels/scale.js";
import { withWorkspace } from "../../wasm/workspace.js";
import { drawPanel } from "./draw-panel.js";
import { useAwaited, useSize } from "./hooks.js";
import { RangeMarkers, type DraggableRange } from "./range-markers.js";
import { themed, useThemeChanges } from "./theme.js";

interface PanelViewProps {
  /** It is drawn again whenever it is another object. */
  panel: Panel;
  /** For those who cannot see it. Default: the panel's title. */
  label?: string;
  /** Shows the panel's title, which a heading around it often makes needless. */
  titled?: boolean;
  /** A click on the data, in the axes' units. */
  onPick?: (x: number, y: number) => void;
  range?: DraggableRange;
}

function Legend({ panel }: { panel: Panel }) {
  if (panel.kind !== "plot" && panel.kind !== "histogram") return null;
  const entries =
    panel.kind === "plot" ? legendOf(panel.series, panel.flagged) : legendOf(panel.sets);
  return entries.map(({ name, colour, style }) => (
    <span>
      <i data-style={style} style={{ color: themed(colour) }} />
      {name}
    </span>
  ));
}

/** One panel of a figure, as large as the room that it is given. */
export function PanelView({ panel, label = panel.title, titled, onPick, range }: PanelViewProps) {
  const [holder, size] = useSize();
  const canvas = useRef<HTMLCanvasElement>(null);
  const latest = useRef(panel);
  latest.current = panel;
  const placed = useAwaited(async () => {
    await document.fonts.ready;
    const context = canvas.current?.getContext("2d");
    if (!context || size.width === 0) return undefined;
    return withWorkspace((workspace) => drawPanel(workspace, context, latest.current, size));
  }, [panel, size, useThemeChanges()]);
  const pick = ({ offsetX, offsetY }: MouseEvent) => {
    if (!placed) return;
    const { x, y, area, fullHeight } = placed;
    const [across, down] = [(offsetX - area.left) / area.width, offsetY - area.top];
    if (across >= 0 && across <= 1 && down >= 0 && down <= fullHeight)
      onPick?.(valueAlong(x, across), valueAlong(y, 1 - down / area.height));
  };
  return (
    <figure class="plot" data-kind={panel.kind === "plot" && panel.strip ? "strip" : panel.kind}>
      <figcaption>
        {titled && <b>{panel.title}</b>}
        <Legend panel={panel} />
      </figcaption>
      <div class="holder" ref={holder}>
        <canvas
          ref={canvas}
          role="img"
          aria-label={label}
          data-picks={onPick && ""}
          onClick={pick}
        />
        {range && placed && <RangeMarkers range={range} placed={placed} />}
      </div>
    </figure>
  );
}

interface FigureViewProps {
  figure: Figure;
  /** The hooks of each panel. */
  hooksOf?: (panel: Panel, index: number) => Pick<PanelViewProps, "onPick" | "range">;
}

/** A figure's panels, in as many columns as have room. */
export function FigureView({ figure, hooksOf }: FigureViewProps) {
  return (
    <div class="figure" role="group" aria-label={figure.title}>
      {figure.panels.map((panel, index) => (
        <PanelView titled panel={panel} {...hooksOf?.(panel, index)} />
      ))}
    </div>
  );
}
