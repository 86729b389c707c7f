/** The steps of gathering evidence, for `bench/research-fit.mjs`, which ranks the same candidates many times. */

export { measureBroadly, scoreBy, shortlist } from "./broad/rank";
export { approximateTokens } from "./budget";
export { findCandidates } from "./gather";
export { measureFiles, rankFiles } from "./rank";
export { selectExcerpts } from "./select";
