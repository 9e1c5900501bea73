// The table of regions or of point decays, and the further figures of the selected row.
import { range } from "d3-array";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { formatNumber, formatWithError } from "../../figures/format.js";
import { toMicroseconds, valueOf, type Display } from "../../reports/oxygen/quantity.js";
import type { RegionRow } from "../../reports/oxygen/results.js";
import { usePages } from "../views/use-pages.js";

/** The others are given for the selected row only. */
const COLUMNS = 2;

interface Measure {
  heading: string;
  /** Nothing if the row has no such figure. */
  cell: (row: RegionRow) => string | undefined;
}

/** All that a row may have, the most wanted first. `displays` ends with that of the lifetime. */
function measuresOf(displays: readonly Display[], { shares = [] }: Partial<RegionRow>): Measure[] {
  const { unit, unitFactor } = displays[displays.length - 1];
  const time = (seconds = NaN) => unitFactor * toMicroseconds(seconds);
  const measure = (
    heading: string,
    given: (row: RegionRow) => number | undefined,
    text: (value: number, row: RegionRow) => string,
  ): Measure => ({
    heading,
    cell(row) {
      const value = given(row);
      return value === undefined ? undefined : Number.isNaN(value) ? "–" : text(value, row);
    },
  });
  return [
    ...displays.map((display) =>
      measure(
        display.label,
        (row) => (display.quantity === "po2" ? row.po2MmHg : row.lifetimeSeconds),
        (_, row) => formatWithError(...valueOf(display, row)),
      ),
    ),
    ...range(shares.length).map((index) =>
      measure(
        `Share ${index + 1}`,
        (row) => row.shares?.[index],
        (share, row) => formatWithError(share, row.shareSes?.[index] ?? NaN),
      ),
    ),
    measure(
      `Lifetime by amplitude (${unit})`,
      (row) => row.amplitudeLifetimeSeconds,
      (seconds, row) => formatWithError(time(seconds), time(row.amplitudeLifetimeSeSeconds)),
    ),
    measure(
      "Phase",
      (row) => row.phaseDegrees,
      (degrees) => `${degrees.toFixed(2)}°`,
    ),
    measure(
      "Modulation",
      (row) => row.modulation,
      (depth) => formatNumber(depth, 3),
    ),
    measure(
      `Lifetime by modulation (${unit})`,
      (row) => row.modulationLifetimeSeconds,
      (seconds) => formatNumber(time(seconds)),
    ),
    measure(
      "Pixels",
      (row) => row.usedPixels,
      (count) => formatNumber(count),
    ),
  ];
}

interface EstimatesTableProps {
  heading: string;
  rows: readonly RegionRow[];
  displays: readonly Display[];
  /** A row that has every figure. */
  typical: Partial<RegionRow>;
  selected: number;
  /** What a click on the row does, if anything. */
  selectorOf: (index: number) => (() => void) | undefined;
  nameOf: (index: number) => ComponentChildren;
}

export function EstimatesTable(props: EstimatesTableProps) {
  const { heading, rows, displays, typical, selected, selectorOf, nameOf } = props;
  const measures = measuresOf(displays, typical).filter(
    ({ cell }, place) =>
      place < displays.length || (cell({ name: "", kind: "", ...typical }) ?? "–") !== "–",
  );
  const columns = measures.slice(0, COLUMNS);
  const { indices, control } = usePages(rows.length, selected);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [frame, row] = [box.current, box.current?.querySelector<HTMLElement>(".selected")];
    if (!frame || !row) return;
    // Only the table scrolls, and the row stays clear of its fixed first and last lines.
    const [highest, lowest] = [
      row.offsetTop - row.offsetHeight,
      row.offsetTop + 2 * row.offsetHeight - frame.clientHeight,
    ];
    frame.scrollTop = Math.min(Math.max(frame.scrollTop, lowest), highest);
  }, [selected, indices[0]]);
  const difference = rows.findIndex(({ kind }) => kind === "difference");
  const shown = difference < 0 || indices.includes(difference) ? indices : [...indices, difference];
  return (
    <>
      <div class="estimates" ref={box}>
        <table>
          <thead>
            <tr>
              <th>{heading}</th>
              {columns.map((column) => (
                <th>{column.heading}</th>
              ))}
              <th title="Reduced χ²: near 1 if the model fits">χ²</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((index) => (
              <tr
                key={index}
                class={index === selected ? "selected" : undefined}
                data-kind={rows[index].kind}
                onClick={selectorOf(index)}
              >
                <th scope="row">{nameOf(index)}</th>
                {columns.map(({ cell }) => (
                  <td>{cell(rows[index])}</td>
                ))}
                <td>
                  {rows[index].reducedChi2 !== undefined &&
                    formatNumber(rows[index].reducedChi2, 2)}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {control}
      <dl class="further" aria-label="The selected row">
        {measures.slice(COLUMNS).map(({ heading: name, cell }) => (
          <div>
            <dt>{name}</dt>
            <dd>{cell(rows[selected]) ?? "–"}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
