export type { PreparedGraphFile } from "./facts/pack";
export { prepareGraphFile } from "./facts/prepare";
export { commentLines, importLinePattern, profileOf } from "./languages/profiles";
export type { DeclaredEntry, ProjectProfile } from "./projects/profile";
export { familyOf, graphFamilies } from "./query/families";
export { resolveSources } from "./resolve/resolve-sources";
export { createGraphReader, type GraphReader } from "./store/reader";
export { graphStore } from "./update/store";

/** Loaded on first use, because the manifest readers bring parsers that most queries do not need. */
export const loadProjectProfiles = async () => (await import("./projects")).projectProfiles;
