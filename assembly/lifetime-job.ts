// The entry of a second, smaller module, so that a page that only maps oxygen carries no more.
export * from "./memory";
export * from "./linalg/banded";
export * from "./lifetime";
export * from "./smoothing";
export * from "./conversion/curve";
export * from "./conversion/oxygen";
