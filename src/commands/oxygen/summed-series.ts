// `sumPoints` on a series of stacks.
import type { Stack } from "../../core/images.js";
import { sumStacks } from "../../lifetime/repeats/stacks.js";
import type { Acquisition } from "./acquisition.js";
import { PointFindings } from "./point-messages.js";

/** The acquisition whose points are sums of this one's, if its settings ask for that. */
export function withPointsSummed(acquisition: Acquisition): Acquisition {
  const { values, geometry, options, findings } = acquisition;
  const { sumPoints: each = 1 } = values;
  const own = new PointFindings();
  if (values.points !== undefined) own.warn("positions-unused");
  const points = each > 1 ? own.countSums(geometry.points, each) : geometry.points;
  findings.add(own.list);
  if (each === 1) return acquisition;

  async function* parts(read: (point: number) => Promise<Stack | undefined>, point: number) {
    for (let part = point * each; part < (point + 1) * each; part++) {
      const stack = await read(part);
      if (stack) yield stack;
    }
  }
  const sumOf = async (stacks: AsyncIterable<Stack>): Promise<Stack> => {
    const { dark, saturation } = options;
    const { data, width, height, frames, ...remarks } = await sumStacks(stacks, {
      dark,
      saturation,
    });
    findings.add(remarks.findings);
    return { data, width, height, frames };
  };
  const { pointStepSeconds: seconds, pointSpacingMicrometres: micrometres } = geometry;
  return {
    ...acquisition,
    geometry: {
      ...geometry,
      points,
      pointStepSeconds: seconds && seconds * each,
      pointTimesSeconds: geometry.pointTimesSeconds?.filter((_, point) => point % each === 0),
      pointSpacingMicrometres: micrometres && micrometres * each,
    },
    options: { ...options, saturation: Infinity },
    readPoint: (point) => sumOf(parts((part) => acquisition.readPoint(part), point)),
    readBlank: async (point) =>
      values.blank === undefined
        ? undefined
        : sumOf(parts((part) => acquisition.readBlank(part), point)),
  };
}
