export { createBatchResolver, prepareGraphFile } from "./builtin/sources";
export { createGraphReader, graphStore } from "./builtin/stored";
export type { PreparedGraphFile } from "./facts/pack";
export { commentLines, profileOf } from "./languages/profiles";
export type { TraceSyntax } from "./profile/frames";
export type { DeclaredEntry, ProjectProfile } from "./profile/project";
export type { GraphReader } from "./query/reader";
export type { ResolveBatch, ResolvedTask, Task } from "./update/batches";
export type { SharedOutlines } from "./update/shared-outlines";
export type { GraphStageOptions, ResolverThreads } from "./update/stage";

/** Loaded on first use, because the manifest readers bring parsers that most queries do not need. */
export const loadProjectProfiles = async () => (await import("./languages/projects")).projectProfiles;

/** Loaded on first use, because only research reads stack traces. */
export const loadTraceSyntaxes = async () => (await import("./languages/traces")).traceSyntaxes;
