import { range } from "d3-array";
import { useLayoutEffect, useState } from "preact/hooks";
import { Select } from "../controls/choice.js";

const ROWS_PER_PAGE = 200;

/** The rows of a long table that are shown, and the control that chooses them. It follows the selected row. */
export function usePages(count: number, selected = 0) {
  const [chosen, choose] = useState(0);
  useLayoutEffect(() => choose(selected - (selected % ROWS_PER_PAGE)), [selected]);
  const first = chosen < count ? chosen : 0;
  const endOf = (start: number) => Math.min(start + ROWS_PER_PAGE, count);
  const choices = range(0, count, ROWS_PER_PAGE).map(
    (start) => [String(start), `Rows ${start + 1} to ${endOf(start)} of ${count}`] as const,
  );
  return {
    indices: range(first, endOf(first)),
    control: choices.length > 1 && (
      <Select
        label="Rows"
        value={String(first)}
        choices={choices}
        onChange={(start) => choose(Number(start))}
      />
    ),
  };
}
