import { describeComponents } from "../../reports/oxygen/components.js";
import type { Component } from "../../lifetime/index.js";
import { ResultPanel } from "../views/panel.js";

export function ComponentsPanel({ components }: { components?: readonly Component[] }) {
  if (!components) return null;
  return (
    <ResultPanel title="Components" aside={<span>Other lifetimes are their mean</span>}>
      <table>
        <thead>
          <tr>
            <th>Component</th>
            <th>Lifetime</th>
            <th>Photons</th>
          </tr>
        </thead>
        <tbody>
          {describeComponents(components).map((cells, index) => (
            <tr>
              <th scope="row">{index + 1}</th>
              {cells.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </ResultPanel>
  );
}
