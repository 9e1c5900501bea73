// What fills the stage: one of a result's maps or figures, as chosen in the toolbar.
import { useMemo, useState } from "preact/hooks";
import type { Figure } from "../../figures/figure.js";
import type { MapGeometry } from "../../reports/dot/geometry.js";
import type { ShownMap } from "../../reports/dot/slice-figures.js";
import { Select } from "../controls/choice.js";
import { FigureView } from "../views/figure-view.js";
import type { MediumLayer } from "../views/slice.js";
import { MapSlices, VolumeView } from "../views/volume-view.js";
import type { MediumView } from "../worker/medium.js";

export type ResultTab = { title: string } & (
  | { figure: () => Figure }
  | { map: ShownMap; geometry: MapGeometry }
  | { medium: MediumView; layer: MediumLayer; isOutline?: boolean }
);

export const mapDisplays = (maps: readonly ShownMap[], geometry: MapGeometry): ResultTab[] =>
  maps.map((map) => ({ title: map.symbol, map, geometry }));

function Figured({ describe }: { describe: () => Figure }) {
  const figure = useMemo(describe, [describe]);
  return (
    <div class="figure-room" tabIndex={0}>
      <FigureView figure={figure} />
    </div>
  );
}

/** The choice, and the point that slices share, last until the `subject` changes. */
export function useDisplays(displays: readonly ResultTab[], subject: string) {
  const [kept, keep] = useState<{ subject: string; title?: string; focus?: number[] }>({ subject });
  const { title, focus } = kept.subject === subject ? kept : { title: undefined, focus: undefined };
  const shown = displays.find((each) => each.title === title) ?? displays.at(0);
  if (!shown) return {};
  const control =
    displays.length > 1 ? (
      <Select
        label="View"
        value={shown.title}
        choices={displays.map((each) => [each.title, each.title] as const)}
        onChange={(chosen) => keep({ subject, focus, title: chosen })}
      />
    ) : (
      <span class="subject">{shown.title}</span>
    );
  const onFocus = (next: number[]) => keep({ subject, title, focus: next });
  if ("figure" in shown) return { control, content: <Figured describe={shown.figure} /> };
  if ("map" in shown) return { control, content: <MapSlices {...shown} {...{ focus, onFocus }} /> };
  const moving = shown.isOutline ? { onFocus: () => {} } : { focus, onFocus };
  return { control, content: <VolumeView {...shown} {...moving} /> };
}
