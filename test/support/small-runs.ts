// Quick runs of the commands that write, for the tests of output folders.
import { STACK_FLAGS, uniformStackFile } from "./stack-files.js";

export const smallStack = (mmHg: number) => uniformStackFile(mmHg, 16, 12);

export const SMALL_INPUTS = {
  "monday/eye.tif": smallStack(20),
  "monday/ear.tif": smallStack(30),
  "tuesday/eye.tif": smallStack(50),
  "tuesday/paw.tif": smallStack(60),
  "study.csv": "stack\nmonday/eye.tif\nmonday/ear.tif\n",
  "calibration.csv": "po2 (mmHg),lifetime (us)\n0,637\n10,186\n20,109\n40,59.5\n80,31.2\n160,16\n",
  "setup.yaml": `
    units: { length: mm, time: ns }
    domain: { size: [20, 20], spacing: 1 }
    medium: { mua: 0.01, musp: 1, n: 1.4 }
    optodes: [[10, 0], [20, 10]]
    time: { step: 0.05, count: 20 }`,
};

export const oxygen = (...words: string[]) =>
  ["oxygen", ...STACK_FLAGS, "--workers", "1", "--out", "out"].concat(words);
export const PROBE_FIT = ["probe", "fit", "calibration.csv", "--out", "out"];
export const simulate = (...words: string[]) =>
  ["dot", "simulate", "setup.yaml", "--workers", "1", "--out"].concat(words);
