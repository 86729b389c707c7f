export { CairnError } from "@x/common";
export { buildGraph, loadGraph } from "./builtin/build-graph";
export type { Framework } from "./facts/wiring/framework";
export type { Graph, HostEdge } from "./standalone/types";
export type * from "./types";
export { type EdgeSource, type Step, type Trace, type TraceOptions, trace } from "./walk/trace";
