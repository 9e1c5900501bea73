export * from "./curve";
export * from "./oxygen";
export { saturationPlanes, unmixPlanes } from "./absorbers";
