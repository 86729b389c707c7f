export type { PreparedGraphFile } from "./facts/pack";
export { prepareGraphFile } from "./facts/prepare";
export { commentLines, importLinePattern, profileOf } from "./languages/profiles";
export { familyOf, graphFamilies } from "./query/families";
export { resolveSources } from "./resolve/resolve-sources";
export { createGraphReader, type GraphReader } from "./store/reader";
export { graphStore } from "./update/store";
