import type { Probe, ProbeModel } from "../../src/index.js";

/** One probe of each kind. The two-exponential one is a batch of Oxyphor 2P. */
export const PROBES = {
  linear: { tau0Seconds: 637e-6, kq: 381 },
  "two-site": { model: "two-site", tau0Seconds: 70e-6, fraction: 0.8, kq1: 900, kq2: 70 },
  "two-exponential": {
    model: "two-exponential",
    a1MmHg: 131.2028,
    t1Seconds: 39.00824e-6,
    a2MmHg: 798.5033,
    t2Seconds: 7.1386e-6,
    y0MmHg: -54.4111,
  },
  power: { model: "power", a: 23.5, p: 1.31, tau0Seconds: 52e-6, kq: 290 },
  table: {
    model: "table",
    points: [
      { lifetimeSeconds: 100e-6, po2MmHg: 0 },
      { lifetimeSeconds: 70e-6, po2MmHg: 10 },
      { lifetimeSeconds: 42e-6, po2MmHg: 40 },
      { lifetimeSeconds: 30e-6, po2MmHg: 80 },
      { lifetimeSeconds: 21e-6, po2MmHg: 160 },
    ],
  },
} satisfies Record<ProbeModel, Probe>;
