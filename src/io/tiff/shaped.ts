// Python's tifffile notes the shape of each array that it writes, as JSON, on that array's first page.
import { range } from "d3-array";
import { axisNamed, countValues, shapeText, type AxisExtent } from "../arrays/stored-array.js";
import { fewerPages, type PageLayout } from "./layout.js";
import type { Page } from "./page.js";

/** The shape comes first in a description. */
const SHAPE_BYTES = 512;

/** The axes that run across pages, if the description has a shape that ends with the page's. */
async function readShape(page: Page, maxBytes?: number) {
  const description = await page.directory.text("description", maxBytes);
  const shape = /^\{.*?"shape": ?\[([\d, ]{1,400})\]/.exec(description)?.[1].split(",").map(Number);
  if (!shape) return undefined;
  const letters = /"axes": ?"(\w+)"/.exec(description)?.[1];
  const extents: AxisExtent[] = shape.map((length, i) => ({
    length,
    name: letters?.length === shape.length ? axisNamed(letters[i]) : undefined,
  }));
  const pageValues = page.width * page.height * page.samples;
  const split = extents.findLastIndex((_, i) => countValues(extents.slice(i)) === pageValues);
  if (split < 0 || !(countValues(extents) > 0)) return undefined;
  // Names such as YXP, which tifffile stores with the page as X and P, say more than the pages do.
  const misplaced = extents.slice(0, split).some(({ name }) => name === "x" || name === "y");
  return {
    extents: extents.slice(0, split),
    arrayExtents: misplaced ? extents : undefined,
    guessed: !letters,
    truncated: /"truncated": ?true/.test(description),
  };
}

/** Undefined if the first page has no such description, or one that does not fit the pages. */
export async function shapedLayouts(pages: readonly Page[]): Promise<PageLayout[] | undefined> {
  const first = await readShape(pages[0]);
  if (!first) return undefined;
  const planes = countValues(first.extents);
  if (planes === pages.length || (pages.length === 1 && first.truncated)) return [first];
  if (planes > pages.length) throw fewerPages(planes, pages.length);
  if (planes === 1) return undefined;

  // Arrays of one shape that were appended one after another are a series.
  let alike = pages.length % planes === 0 && !first.arrayExtents;
  for (let page = planes; alike && page < pages.length; page += planes) {
    alike =
      shapeText((await readShape(pages[page], SHAPE_BYTES))?.extents ?? []) ===
      shapeText(first.extents);
  }
  if (alike) return [{ ...first, extents: [{ length: pages.length / planes }, ...first.extents] }];
  // What follows the first array may be more frames, or something else.
  return [
    { ...first, name: "first", pageNumbers: range(planes) },
    {
      name: "rest",
      extents: [{ length: pages.length - planes }],
      pageNumbers: range(planes, pages.length),
    },
    { name: "all", extents: [{ length: pages.length }] },
  ];
}
