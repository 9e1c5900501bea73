import { useLayoutEffect, useState } from "preact/hooks";
import { NO_VALUE_COLOUR, SERIES_COLOURS } from "../../figures/colour-maps.js";
import { FLAG_COLOUR, GRID_COLOUR, INK, PAPER, QUIET_INK } from "../../figures/drawing/surface.js";

const [DARK_BLUE, LIGHT_BLUE, BLACK] = [0, 5, 6].map((place) => SERIES_COLOURS[place]);

const THEMED: Partial<Record<string, string>> = {
  [PAPER]: "var(--card)",
  [INK]: "var(--ink)",
  [QUIET_INK]: "var(--quiet)",
  [GRID_COLOUR]: "var(--rule)",
  [FLAG_COLOUR]: `light-dark(${FLAG_COLOUR}, #7a5a24)`,
  [NO_VALUE_COLOUR]: `light-dark(${NO_VALUE_COLOUR}, #545c66)`,
  [DARK_BLUE]: `light-dark(${DARK_BLUE}, ${LIGHT_BLUE})`,
  [LIGHT_BLUE]: `light-dark(${LIGHT_BLUE}, #f0e442)`,
  [BLACK]: "var(--ink)",
};

/** The CSS colour that stands for one of a figure's, which are meant for white paper. */
export const themed = (colour: string) => THEMED[colour] ?? colour;

/** The same as `#rrggbb`, since a canvas knows neither the page's variables nor its theme. */
export function themedNow(): (colour: string) => string {
  const probe = document.body.appendChild(document.createElement("i"));
  const pairs = Object.keys(THEMED).map((colour) => {
    probe.style.color = themed(colour);
    const parts = getComputedStyle(probe).color.match(/\d+/g) ?? [];
    return [
      colour,
      `#${parts.map((part) => Number(part).toString(16).padStart(2, "0")).join("")}`,
    ] as const;
  });
  probe.remove();
  const resolved = new Map(pairs);
  return (colour) => resolved.get(colour) ?? colour;
}

/** A number that changes when the theme does. */
export function useThemeChanges(): number {
  const [count, setCount] = useState(0);
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const listener = () => setCount((before) => before + 1);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", listener, { signal });
    addEventListener("themechange", listener, { signal });
    return () => controller.abort();
  }, []);
  return count;
}
