import type { Image, NumericArray, PixelSize } from "../../core/images.js";
import type { ColourMapName, Figure, MapPanel, Range } from "../../figures/index.js";
import { pixelAspectOf } from "./geometry.js";
import { displayOf, type Quantity } from "./quantity.js";

/** What `summary.json` keeps, as `figure`, so that the main figure can be drawn again. */
export interface FigureRecord {
  /** The map is in the TIFF of this name, and its figure in the PNG. */
  quantity: Quantity;
  /** The page that is shown, counted from 0. */
  page: number;
  title: string;
  subtitle: string;
  colourMap: ColourMapName;
  pixelSize?: PixelSize;
  /** The colour range that suits the data, in the map's unit. It is absent if the map is empty. */
  robustRange?: Range;
  /** The range for this result alone, which in a study need not be the one drawn. */
  ownRange: Range;
  /** The range that was drawn. */
  range: Range;
}

const LONGEST_SIDE = 640;
const SHORTEST_WHOLE_ZOOM = 400;
const MICROMETRES_IN_MILLIMETRES = 2000;

/** The axes of a map of this size, even if a shrunken `image` stands in for it. */
export function mapAxes(
  map: { width: number; height: number; pixelSize?: PixelSize },
  image: { width: number; height: number } = map,
): Pick<MapPanel, "x" | "y"> {
  const { xMicrometres = 1, yMicrometres = 1 } = map.pixelSize ?? {};
  const large = Math.max(map.width * xMicrometres, map.height * yMicrometres);
  const inMillimetres = map.pixelSize && large >= MICROMETRES_IN_MILLIMETRES;
  const unit = inMillimetres ? "mm" : map.pixelSize ? "µm" : "pixels";
  const axis = (name: string, micrometres: number, shrinkage: number) => {
    const pitch = inMillimetres ? micrometres / 1000 : micrometres;
    const origin = (pitch * (shrinkage - 1)) / 2;
    return { label: `${name} (${unit})`, spacing: pitch * shrinkage, origin };
  };
  return {
    x: axis("x", xMicrometres, map.width / image.width),
    y: axis("y", yMicrometres, map.height / image.height),
  };
}

/** A side at which each of the map's pixels is a whole number of the figure's, where one is near. */
function panelSide({ width, height }: Image<NumericArray>, pixelAspect: number): number {
  const side = Math.max(width, height);
  const whole = (side * Math.floor((2 * LONGEST_SIDE) / side)) / 2;
  return pixelAspect === 1 && whole >= SHORTEST_WHOLE_ZOOM ? whole : LONGEST_SIDE;
}

/** The figure of `po2.png` or `lifetime.png`. */
export function mainFigure(image: Image<NumericArray>, figure: FigureRecord): Figure {
  const { title, subtitle, colourMap, pixelSize, range } = figure;
  const { label, unitFactor } = displayOf(figure.quantity, range[1]);
  const axes = mapAxes({ width: image.width, height: image.height, pixelSize });
  return {
    title,
    subtitle,
    panelWidth: panelSide(image, pixelAspectOf(figure)),
    panels: [{ kind: "map", image, label, unitFactor, range, colourMap, ...axes }],
  };
}
