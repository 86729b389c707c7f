/** The steps of gathering evidence, for `bench/research-fit.mjs`, which ranks the same candidates many times. */

export { createMeasurer, rankShortlist, shortlist } from "./broad/rank";
export { ownWeights, supportWeights } from "./broad/weights";
export { approximateTokens } from "./budget";
export { featureWeights } from "./features";
export { findCandidates } from "./gather";
export { measureFiles, rankFiles } from "./rank";
export { selectExcerpts } from "./select";
