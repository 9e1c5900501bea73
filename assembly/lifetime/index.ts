export * from "./calibration";
export * from "./decay";
export * from "./maps";
export * from "./project";
export * from "./resample";
export * from "./spikes";
export * from "./sums";
export * from "./tiles";
