export type { Grammar } from "@x/chunker";
export { CairnError, type CairnEvent, type ErrorCode, type TaskOptions } from "@x/common";
export type { Embedder, Reranker } from "@x/search";
export { type Codebase, type InputOf, openCodebase, type ResultOf } from "./codebase";
export type { Config } from "./config/schema";
export type { CodebaseOptions } from "./session/options";
