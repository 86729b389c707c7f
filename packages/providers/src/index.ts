export { checkEmbedder, checkReranker, checkTextModel } from "./checks";
export { createEmbedder } from "./embedders";
export { createReranker } from "./rerankers";
export * from "./settings";
export { createTextModel, fromLanguageModel, type LanguageModelOptions } from "./text-models";
export { loadTokenCounter } from "./tokens";
export type * from "./types";
