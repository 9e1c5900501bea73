// The flags of `dot unmix`.
import { LumitauError } from "../../core/errors.js";
import { parseNumber, timesPowerOfTen } from "../../core/units.js";
import { ABSORBERS } from "../../tomography/absorbers/quantities.js";
import { switchOption, textOption } from "../options.js";
import { listOf } from "../values.js";
import { parsePercent } from "./values.js";

const group = "Tissue";

const parseFraction = (text: string) =>
  text.includes("%") ? timesPowerOfTen(parsePercent(text), -2) : parseNumber(text);

function parseAbsorber(text: string) {
  const name = text.trim().toLowerCase().replace("hemo", "haemo");
  const absorber = ABSORBERS.find((known) => known === name);
  if (absorber) return absorber;
  throw new LumitauError("invalid-option", `"${text}" is not one of ${ABSORBERS.join(", ")}.`);
}

export const UNMIX_OPTIONS = {
  absorbers: textOption(
    {
      flag: "absorbers",
      label: "Absorbers",
      help: `What to fit: any of ${ABSORBERS.join(", ")}, between commas.`,
      group,
      placeholder: "NAMES",
      default: "haemoglobin",
      example: "haemoglobin,water,lipid",
      appliesTo: () => true,
    },
    listOf(parseAbsorber),
  ),
  water: textOption(
    {
      flag: "water",
      label: "Water fraction",
      help: "The share of the tissue that is taken to be water, as 0.7 or 70%, if water is not fitted. Without haemoglobin the default is 0.",
      group,
      placeholder: "FRACTION",
      default: "0.7",
    },
    parseFraction,
  ),
  force: switchOption({
    flag: "force",
    label: "Run anyway",
    help: "Turn a refusal of data that would give a wrong answer into a warning.",
    group,
  }),
};
