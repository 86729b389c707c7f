export { createEmbedder } from "./embedders";
export * from "./settings";
export { loadTokenCounter } from "./tokens";
export type * from "./types";
