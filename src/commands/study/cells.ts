// From a manifest's cells to the text of settings.
import type { Heading } from "../../io/table/index.js";
import type { Option } from "../options.js";

const FILE_ENDING =
  /\.(tiff?|png|zip|roi|csv|xlsx|txt|asc|ya?ml|json|np[yz]|mat|h5|hdf5|nii|gz|snirf|sdt|ptu|phu|spe|flif)$/i;

const UNTYPED_UNIT = /^(deg|degrees?|°|counts?|adu|px|pixels?|.*mmhg.*)$/i;

export const isFileName = (cell: string) => FILE_ENDING.test(cell);

export function parses(option: Option, text: string): boolean {
  try {
    option.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Under `frequency (Hz)`, each bare number is in hertz. Degrees and counts are never typed. */
export function withUnit(cell: string, { unit }: Heading, option: Option): string {
  if (unit === undefined || option.kind !== "text") return cell;
  if (UNTYPED_UNIT.test(unit) && parses(option, cell)) return cell;
  // A comma is a decimal one, unless the cell only makes sense as a list.
  const readings = [/(?<=\d)(?=\s*(;|$))/g, /(?<=\d)(?=\s*(,|$))/g].map((ends) =>
    cell.replace(ends, () => unit),
  );
  return readings.find((reading) => parses(option, reading)) ?? readings[0];
}
