// What Cairn's own tests and benchmarks need beyond the public API. It may change in any release.
export { openSession } from "./app/session";
export { operations } from "./commands/list";
export { defineOperation } from "./commands/operation";
export { configSchema } from "./config/schema";
export const loadEvidence = () => import("./answer/evidence");
export const loadReports = () => import("./answer/report/write-report");
