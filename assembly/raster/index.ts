export { addEdges, paintCoverage } from "./coverage";
export { addFiniteRows, averageColumns, colourValues } from "./maps";
export { polarToCartesian } from "./polar";
export { packScanlines } from "./png";
export {
  countLowerHalves,
  countUpperHalves,
  countValues,
  findRank,
  gatherValues,
  logDensity,
  widenExtremes,
} from "./statistics";
