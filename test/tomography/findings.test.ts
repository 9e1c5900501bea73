import { expect, test } from "vitest";
import { unmixHaemoglobin } from "../../src/index.js";
import { simulate, squareSetup, TISSUE } from "../support/forward.js";

test("a result has each of its sentences as data", async () => {
  const { findings, warnings } = await simulate(
    squareSetup({ medium: { ...TISSUE, mua: 0.3, musp: 1 } }),
  );
  expect(findings).toContainEqual(
    expect.objectContaining({
      code: "setup-absorption-high",
      severity: "warning",
      values: { muaOverMusp: 0.3 },
    }),
  );
  expect(findings.filter(({ severity }) => severity === "warning")).toHaveLength(warnings.length);
});

test("a refusal is the same finding as an error and, if forced, as a warning", () => {
  const swapped = [
    { wavelengthNm: 690, mua: 0.03 },
    { wavelengthNm: 830, mua: 0.003 },
  ];
  const [forced] = unmixHaemoglobin(swapped, { force: true }).findings;
  expect(forced).toMatchObject({
    code: "haemoglobin-impossible",
    severity: "warning",
    option: "water",
  });
  expect(() => unmixHaemoglobin(swapped)).toThrow(
    expect.objectContaining({
      code: "refused",
      option: "water",
      values: forced.values,
      findings: [{ ...forced, severity: "error" }],
      message: expect.stringContaining("`water`"),
    }),
  );
});
