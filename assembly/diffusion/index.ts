export * from "./cells";
export * from "./layers";
export * from "./operator";
export * from "./resample";
export * from "./response";
export * from "./series";
export * from "./shapes";
export * from "./slab";
export { correlateTaps, injectTaps, readTaps } from "./taps";
