// How often the command's defaults are wrong on random imperfect instruments.
import { range } from "d3-array";
import {
  decayTrial,
  flightTrial,
  phaseTrial,
  responseTrial,
  tally,
} from "../test/support/trials.js";
import { inTurn, table } from "./support/tables.js";

const FAMILIES = [
  { name: "Phase stacks (mmHg)", run: phaseTrial, allowance: 0.3 },
  { name: "Decays (%)", run: decayTrial, allowance: 0.5 },
  { name: "Decays with a response (%)", run: responseTrial, allowance: 0.5 },
  { name: "Time of flight (%)", run: flightTrial, allowance: 1.5 },
];
const SEEDS = range(5000, 5200);

export async function study() {
  const rows = await inTurn(FAMILIES, async ({ name, run, allowance }) => {
    const { error, stated, ...shares } = tally(await inTurn(SEEDS, run), allowance);
    const { wrong, refused, warned, covered } = shares;
    const percents = [wrong, refused, warned, covered].map((each) => `${(100 * each).toFixed(1)}%`);
    return [name, ...percents, error, stated];
  });
  const head = ["Family", "Wrong", "Refused", "Warned", "Covered", "Median error", "Median stated"];
  return { tables: { instruments: table(head, rows) }, figures: {} };
}
