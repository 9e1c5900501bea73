import { describe, expect, it } from "vitest";
import { draftJob } from "../../src/app/tomography/analyses.js";
import { TOMOGRAPHY_OPTIONS } from "../../src/app/tomography/options.js";
import { FIT_OPTIONS, RECONSTRUCT_OPTIONS } from "../../src/commands/dot/options.js";

const ARM = { setup: "setup.yaml", shown: "arm.snirf", paths: ["arm.snirf"] };

describe("the jobs of the Tomography screen", () => {
  it("has a row for every flag of a fit and of an image", () => {
    const flags = Object.values(TOMOGRAPHY_OPTIONS).map(({ flag }) => flag);
    for (const { flag } of [...Object.values(FIT_OPTIONS), ...Object.values(RECONSTRUCT_OPTIONS)])
      expect(flags).toContain(flag);
  });

  it("fits by distance with no setup, and makes no image", () => {
    const flat = { ...ARM, setup: undefined, settings: { index: "1.4" } };
    expect(draftJob(flat, "fit")).toMatchObject({ inputs: ["arm.snirf"], settings: flat.settings });
    expect(draftJob(flat, "image")).toBeUndefined();
    expect(draftJob({ ...flat, settings: {} }, "fit")).toBeUndefined();
  });

  it("gives each fit only the settings that it can use", () => {
    const ofRegions = { regions: "a.tif", reference: "ref.snirf", "reference-frames": "1:5" };
    const own = { frames: "6:9", irf: "irf.csv" };
    const part = { ...ARM, settings: { ...ofRegions, ...own, layers: "8mm", baseline: "6:7" } };
    expect(draftJob(part, "fit")?.settings).toEqual({ ...own, layers: "8mm" });
    expect(draftJob(part, "regions")?.settings).toEqual({ ...ofRegions, ...own });
    expect(draftJob(part, "reference")?.inputs).toEqual(["setup.yaml", "ref.snirf"]);
    expect(draftJob(part, "reference")?.settings).toEqual({ frames: "1:5", irf: "irf.csv" });
  });

  it("joins the tables that are numbered alike into a time course, but no recordings", () => {
    const paths = ["a/t10.csv", "a/t2.csv", "b/t1.csv", "a/notes.csv", "r1.snirf", "r2.snirf"];
    const inputs = (shown: string, series = "true") =>
      draftJob({ shown, paths, settings: { series, index: "1.4" } }, "fit")?.inputs;
    expect(inputs("a/t10.csv")).toEqual(["a/t2.csv", "a/t10.csv"]);
    expect(inputs("r1.snirf")).toEqual(["r1.snirf"]);
    expect(inputs("a/t10.csv", "no")).toEqual(["a/t10.csv"]);
  });
});
