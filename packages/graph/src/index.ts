export { buildGraph } from "./builtin/build-graph";
export type * from "./types";
export { type EdgeSource, type Step, type Trace, type TraceOptions, trace } from "./walk/trace";
export type { Framework } from "./wiring/framework";
