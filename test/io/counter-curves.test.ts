import { expect, test } from "vitest";
import type { Finding } from "../../src/core/finding.js";
import { readCurves, readResponse, sourceFromBytes } from "../../src/io/index.js";
import { buildSdt } from "../support/counter-files.js";

const [STRAY, PULSE, OTHER] = [
  [1, 0, 2, 1],
  [10, 90, 40, 20],
  [5, 60, 70, 30],
];

function fileOf(...curves: number[][]) {
  const blocks = curves.map((counts) => ({
    counts: Uint16Array.from(counts),
    bins: 4,
    binWidthSeconds: 1e-9,
  }));
  return sourceFromBytes("curves.sdt", buildSdt(blocks));
}

test("a channel of stray light is not taken for the first pair's response", async () => {
  const findings: Finding[] = [];
  const response = await readResponse(fileOf(STRAY, PULSE), {
    namesPairsInOrder: true,
    onFindings: (found) => findings.push(...found),
  });
  expect([response.pairs, [...response.values]]).toEqual([undefined, PULSE]);
  expect(findings.map(({ code }) => code)).toEqual(["channels-chosen"]);
});

test("a faint channel is a curve only if it is asked for", async () => {
  const valuesOf = async (options: object) => {
    const curves = await readCurves(fileOf(STRAY, PULSE), { namesPairsInOrder: true, ...options });
    return [...curves.values];
  };
  expect(await valuesOf({})).toEqual(PULSE);
  expect(await valuesOf({ keepsFaintChannels: true })).toEqual([...STRAY, ...PULSE]);
  expect(await valuesOf({ channel: 1 })).toEqual(STRAY);
  await expect(valuesOf({ channel: 3 })).rejects.toThrow("is 3, but");
});

test("a response is read in the curves' channel if it has that", async () => {
  for (const source of [fileOf(PULSE, OTHER), fileOf(OTHER)]) {
    expect([...(await readResponse(source, { channel: 2 })).values]).toEqual(OTHER);
  }
});
