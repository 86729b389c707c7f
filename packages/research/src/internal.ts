// What Cairn's own apps and benchmarks need beyond the public API. It may change in any release.
export type { CallOptions, Outcome } from "./app/call";
export type { CodebaseOptions as SessionOptions } from "./app/options";
export { openSession } from "./app/session";
export { operations } from "./commands/list";
export { defineOperation, type Implementation, type Operation } from "./commands/operation";
export type { Paging } from "./commands/paging";
export { readSettingsText } from "./config/files";
export { parseInput } from "./config/issues";
export { isObject, parseJsonObject } from "./config/parse";
export { configSchema } from "./config/schema";
export { describeSettings, type Setting } from "./config/trust";
export const loadEvidence = () => import("./answer/evidence");
export const loadReports = () => import("./answer/report/write-report");
export { renderTerminal } from "./document/terminal";
export type { Document } from "./document/types";
