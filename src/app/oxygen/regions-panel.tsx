import type { PlainRoi } from "../../io/roi/encode.js";
import type { RegionRow } from "../../reports/oxygen/results.js";
import { IconButton } from "../controls/icon.js";
import { TextInput } from "../controls/text-input.js";
import { useStudio } from "../studio.js";
import { ResultPanel } from "../views/panel.js";
import type { OxygenView } from "../worker/oxygen.js";
import { freeName } from "./drawing.js";
import { EstimatesTable } from "./estimates-table.js";
import type { Looking } from "./looking.js";
import { displaysOf } from "./units.js";

const TITLES: Partial<Record<string, string>> = {
  field: "Whole field",
  difference: "Arteries − veins",
};

function DrawnName({ roi, setLook }: Pick<Looking, "setLook"> & { roi: PlainRoi }) {
  const { project, change } = useStudio();
  const { drawn } = project.oxygen;
  const others = drawn.filter((each) => each !== roi);
  const rename = (typed: string) => {
    if (typed === "") return;
    const name = others.some((other) => other.name === typed) ? freeName(others, typed, 2) : typed;
    change("oxygen", () => ({
      drawn: drawn.map((each) => (each === roi ? { ...roi, name } : each)),
    }));
    setLook({ region: name });
  };
  return (
    <div class="row" onFocusIn={() => setLook({ region: roi.name })}>
      <TextInput label={`Name of ${roi.name}`} value={roi.name} onCommit={rename} />
      <IconButton
        icon="close"
        label={`Delete ${roi.name}`}
        onClick={() => change("oxygen", () => ({ drawn: others }))}
      />
    </div>
  );
}

/** A drawn region has its row before its result has come, so that naming it keeps the focus. */
function listedRows({ field, rows }: OxygenView, drawn: readonly PlainRoi[]): RegionRow[] {
  const regions = rows.filter(({ kind }) => kind === "region");
  const rowOf = ({ name }: PlainRoi) =>
    regions.find((row) => row.name === name) ?? { name, kind: "region" };
  const pooled = rows.filter(({ kind }) => kind !== "region" && kind !== "field");
  return [field, ...(drawn.length > 0 ? drawn.map(rowOf) : regions), ...pooled];
}

export function RegionsPanel({ view, look, setLook }: Looking & { view: OxygenView }) {
  const { drawn } = useStudio().project.oxygen;
  const rows = listedRows(view, drawn);
  const selected = Math.max(
    0,
    rows.findIndex(({ name, kind }) => kind === "region" && name === look.region),
  );
  const selectorOf = (index: number) => {
    const { name, kind } = rows[index];
    if (kind === "field") return () => setLook({ region: undefined });
    return kind === "region" ? () => setLook({ region: name }) : undefined;
  };
  const nameOf = (index: number) => {
    const title = TITLES[rows[index].kind] ?? rows[index].name;
    const roi = index > 0 && drawn.at(index - 1);
    if (roi) return <DrawnName roi={roi} setLook={setLook} />;
    if (!selectorOf(index)) return <span title={title}>{title}</span>;
    return (
      <button class="plain" title={title} aria-pressed={index === selected}>
        {title}
      </button>
    );
  };
  return (
    <ResultPanel
      title="Regions"
      aside={
        <span title="From the summed signal, so bright pixels count for more">
          ± standard error
        </span>
      }
    >
      <EstimatesTable
        heading="Region"
        displays={displaysOf(view.quantity, look.units, view.field)}
        typical={view.field}
        {...{ rows, selected, selectorOf, nameOf }}
      />
      {rows.length === 1 && <p class="remark">Draw regions with the tools above the map.</p>}
    </ResultPanel>
  );
}
