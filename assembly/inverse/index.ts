export * from "./detection";
export * from "./image";
export * from "./labels";
export * from "./pointwise";
export * from "./prior";
