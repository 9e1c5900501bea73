import { expect, test } from "vitest";
import { oxygenFromLifetime } from "../../src/index.js";
import { readProbe } from "../../src/io/index.js";
import { textSource } from "../support/text.js";

// What release 0.1.0's `probe fit` wrote, and the pO2 that it read from 30 µs.
test.each([
  [
    "linear",
    `formatVersion: 1
name: Batch 7
notes: Fitted to 3 points from 0 to 160 mmHg, with an RMS residual of 9.6 mmHg.
model: linear
tau0: 67.25935938 us
kq: 424.8663445 /(mmHg s)
`,
    43.46193642920956,
  ],
  [
    "two-site",
    `formatVersion: 1
name: Batch 7
notes: Fitted to 8 points from 0 to 160 mmHg, with an RMS residual of 0.17 mmHg.
model: two-site
tau0: 70.19870185 us
fraction: 0.7698249733
kq1: 950.6409531 /(mmHg s)
kq2: 90.45702268 /(mmHg s)
`,
    33.56217897407583,
  ],
  [
    "two-exponential",
    `formatVersion: 1
name: Batch 7
notes: Fitted to 8 points from 0 to 160 mmHg, with an RMS residual of 0.39 mmHg.
model: two-exponential
a1: 126.878261 mmHg
t1: 22.56083161 us
a2: 725.4407018 mmHg
t2: 6.151520479 us
y0: -5.649947883 mmHg
`,
    33.443861867518194,
  ],
  [
    "table",
    `formatVersion: 1
name: Batch 7
notes: Fitted to 3 points from 0 to 160 mmHg, with an RMS residual of 0 mmHg.
model: table
points:
  - po2: 0 mmHg
    lifetime: 70 us
  - po2: 40 mmHg
    lifetime: 28 us
  - po2: 160 mmHg
    lifetime: 13 us
`,
    34.88371067268292,
  ],
])("a %s probe of release 0.1.0 reads as it did", async (_, text, po2MmHg) => {
  const probe = await readProbe(textSource(text, "probe.yaml"));
  expect(oxygenFromLifetime(30e-6, probe)).toBeCloseTo(po2MmHg, 10);
});

test.each([
  [["37", "37", "37"], 37],
  [["37", "", ""], 37],
  [["36", "37", "38"], 37],
  [["22", "24", "27"], undefined],
  [["22", "22.9", "23.8", "24.7"], undefined],
])(
  "a table with the temperatures %j, which it ignored, is still one curve",
  async (cells, celsius) => {
    const rows = cells.map((cell, row) => `${40 * row},${60 / (1 + row)},${cell}`);
    const probe = await readProbe(
      textSource(["po2,tau (us),temperature", ...rows].join("\n"), "a.csv"),
    );
    expect(oxygenFromLifetime(30e-6, probe)).toBeCloseTo(40, 10);
    expect("temperatureCelsius" in probe ? probe.temperatureCelsius : undefined).toBe(celsius);
  },
);
