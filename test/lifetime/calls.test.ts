import { expect, test } from "vitest";
import { estimateOxygen, type Progress } from "../../src/index.js";
import {
  renderFaultyStack,
  renderPhaseStack,
  retinaPhantom,
} from "../../src/lifetime/phantoms/index.js";
import { lifetimeModule } from "../../src/wasm/module.js";
import { withInstance } from "../../src/wasm/workspace.js";
import { flatScene, OXYGEN } from "../support/phase-stacks.js";

const FLAT = renderPhaseStack(flatScene(40, 16), { snrDb: 20 });
const MOVING = renderFaultyStack(retinaPhantom({ width: 90, height: 70 }), {
  snrDb: 20,
  shift: (frame) => ({ x: frame >> 2, y: 0 }),
});

test("two interleaved calls give unchanged results, and leave their inputs alone", async () => {
  const before = structuredClone(MOVING);
  const order: number[] = [];
  const runs = [
    MOVING,
    renderPhaseStack(retinaPhantom({ seed: 2, width: 130, height: 220 }), { snrDb: 15 }),
  ].map(
    (stack, index) => () =>
      estimateOxygen(stack, {
        ...OXYGEN,
        method: "edge",
        maps: ["po2Sd"],
        onProgress: () => order.push(index),
      }),
  );
  const apart = [await runs[0](), await runs[1]()];
  order.length = 0;
  expect(await Promise.all(runs.map((run) => run()))).toEqual(apart);
  expect(order.indexOf(1)).toBeLessThan(order.lastIndexOf(0));
  expect(MOVING).toEqual(before);
});

test("a thousand calls do not grow WebAssembly's memory", async () => {
  const module = await lifetimeModule();
  const idleBytes = () =>
    withInstance(module, (first) =>
      withInstance(
        module,
        (second) => first.memory.buffer.byteLength + second.memory.buffer.byteLength,
      ),
    );
  const run = () => estimateOxygen(FLAT, { ...OXYGEN, method: "rls" });
  for (let call = 0; call < 4; call++) await run();
  const before = await idleBytes();
  for (let call = 0; call < 1000; call++) await run();
  expect(await idleBytes()).toBe(before);
});

test("a call reports its stages, and stops when it is aborted", async () => {
  const controller = new AbortController();
  const stages: string[] = [];
  const onProgress = ({ stage }: Progress) => {
    stages.push(stage);
    if (stage === "aligning") controller.abort(new Error("Enough."));
  };
  await expect(
    estimateOxygen(MOVING, { ...OXYGEN, signal: controller.signal, onProgress }),
  ).rejects.toThrow("Enough.");
  expect(stages).toEqual(["fitting", "aligning"]);
});

test("only the maps that were asked for are returned, and asking changes nothing", async () => {
  const plain = await estimateOxygen(FLAT, { ...OXYGEN, method: "rls" });
  const { po2Sd, phase, ...rest } = await estimateOxygen(FLAT, {
    ...OXYGEN,
    method: "rls",
    maps: ["po2Sd", "phase"],
  });
  expect(rest).toEqual(plain);
  expect([po2Sd.data.length, phase.data.length]).toEqual([256, 256]);
});

test("a stack with no usable pixel gives NaN and says why", async () => {
  const { po2, field, warnings } = await estimateOxygen(
    { ...FLAT, data: FLAT.data.map(() => NaN) },
    OXYGEN,
  );
  expect(po2.data.every(Number.isNaN)).toBe(true);
  expect(field.po2MmHg).toBeNaN();
  expect(warnings).toEqual([expect.stringContaining("No pixel is usable")]);
});

test.each<[object, RegExp]>([
  [{ frequencyHz: undefined }, /`frequencyHz` is missing/],
  [{ frequencyHz: "1600" }, /`frequencyHz` is "1600"/],
  [{ probe: undefined }, /probe/],
  [{ phasesDegrees: "0,36" }, /`phasesDegrees` is "0,36"/],
  [{ phasesDegrees: [], delaySeconds: 1 }, /cannot be used together/],
  [{ decay: { binWidthSeconds: 1e-6 }, phaseOffsetDegrees: 3 }, /`decay` and `phaseOffsetDegrees`/],
  [{ skipFrames: [0] }, /counting from 1/],
  [{ skipFrames: [11] }, /frame 11.*10 frames/],
  [{ dark: NaN }, /`dark` is NaN/],
  [{ dark: { data: new Uint8Array(4), width: 2, height: 2 } }, /`dark` is 2×2.*16×16/],
  [{ mask: { data: new Uint8Array(4), width: 2, height: 2 } }, /`mask` is 2×2/],
  [{ fading: false }, /auto or off/],
  [{ reverse: "no" }, /true or false/],
  [{ maps: ["po3"] }, /po2Sd/],
  [{ pixelAspect: 0 }, /`pixelAspect` is 0/],
])("the options %j get a clear error", async (options, message) => {
  await expect(estimateOxygen(FLAT, { ...OXYGEN, ...options })).rejects.toMatchObject({
    name: "LumitauError",
    message: expect.stringMatching(message),
  });
});

test.each<[any, RegExp]>([
  [undefined, /needs `data`/],
  [{ ...FLAT, data: [...FLAT.data] }, /typed array/],
  [{ ...FLAT, frames: 9 }, /2560 values.*2304/],
  [{ ...FLAT, width: 1.5 }, /whole number/],
  [{ ...FLAT, height: 80, frames: 2 }, /3 or more frames/],
])("a malformed stack gets a clear error", async (stack, message) => {
  await expect(estimateOxygen(stack, OXYGEN)).rejects.toThrow(message);
});
