export { CairnError } from "@x/common";
export { buildGraph } from "./builtin/build-graph";
export type { Framework } from "./facts/wiring/framework";
export type * from "./types";
export { type EdgeSource, type Step, type Trace, type TraceOptions, trace } from "./walk/trace";
