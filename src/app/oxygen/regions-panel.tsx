import { formatNumber } from "../../figures/format.js";
import type { Row } from "../../jobs/oxygen/regions-table.js";
import { IconButton } from "../controls/icon.js";
import { TextInput } from "../controls/text-input.js";
import { useStudio } from "../studio.js";
import { Panel } from "../views/panel.js";
import type { OxygenView } from "../worker/oxygen.js";
import { freeName } from "./drawing.js";
import type { Looking } from "./looking.js";
import { estimateOf, formatEstimate, shownAs } from "./units.js";

const MAX_ROWS = 200;

export function titleOf({ name, kind }: Row): string {
  return kind === "field" ? "Whole field" : kind === "difference" ? "Arteries − veins" : name;
}

function RegionName({ row, look, setLook }: Looking & { row: Row }) {
  const { project, change } = useStudio();
  const { drawn } = project.oxygen;
  const roi = drawn.find(({ name }) => name === row.name);
  if (row.kind !== "region" && row.kind !== "field") return <span>{titleOf(row)}</span>;
  const region = row.kind === "region" ? row.name : undefined;
  if (!roi || region === undefined) {
    return (
      <button
        class="plain"
        aria-pressed={look.region === region}
        onClick={() => setLook({ region })}
      >
        {titleOf(row)}
      </button>
    );
  }
  const rename = (typed: string) => {
    if (typed === "") return;
    const others = drawn.filter((each) => each !== roi);
    const name = others.some((other) => other.name === typed) ? freeName(others, typed, 2) : typed;
    change("oxygen", () => ({
      drawn: drawn.map((each) => (each === roi ? { ...roi, name } : each)),
    }));
    setLook({ region: name });
  };
  return (
    <div class="row" onFocusIn={() => setLook({ region })}>
      <TextInput label={`Name of ${roi.name}`} value={roi.name} onCommit={rename} />
      <IconButton
        icon="close"
        label={`Delete ${roi.name}`}
        onClick={() => change("oxygen", () => ({ drawn: drawn.filter((each) => each !== roi) }))}
      />
    </div>
  );
}

export function RegionsPanel({ view, ...looking }: Looking & { view: OxygenView }) {
  const { quantity, field } = view;
  const shown = shownAs(quantity, looking.look.units, view);
  const rows = [field, ...view.rows.filter(({ kind }) => kind !== "field")];
  const isSelected = ({ name, kind }: Row) =>
    view.region ? kind === "region" && name === view.region.name : kind === "field";
  const hasPhase = view.layers.includes("phase");
  return (
    <Panel title="Regions" aside={<span>± standard error</span>}>
      <div class="scrolling">
        <table>
          <thead>
            <tr>
              <th>Region</th>
              <th>{shown.label}</th>
              {hasPhase && <th>Phase</th>}
              <th title="Reduced χ²: near 1 if the model fits">χ²</th>
              <th>Pixels</th>
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, MAX_ROWS).map((row, index) => (
              <tr key={index} class={isSelected(row) ? "selected" : undefined}>
                <th scope="row">
                  <RegionName row={row} {...looking} />
                </th>
                <td>{formatEstimate(estimateOf(quantity, row), shown)}</td>
                {hasPhase && (
                  <td>{Number.isFinite(row.phaseDegrees) && `${row.phaseDegrees?.toFixed(2)}°`}</td>
                )}
                <td>{row.reducedChi2 !== undefined && formatNumber(row.reducedChi2, 2)}</td>
                <td>{row.usedPixels !== undefined && formatNumber(row.usedPixels)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="remark">
        From the summed signal, so bright pixels count for more.
        {rows.length === 1 && " Draw regions with the tools above the map."}
      </p>
      {rows.length > MAX_ROWS && <p class="remark">The export has all {rows.length - 1} rows.</p>}
    </Panel>
  );
}
