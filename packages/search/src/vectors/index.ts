export { collectVectors } from "./collect";
export { countEmbedded, vectorCoverage } from "./coverage";
export { announceCost, embedMissing } from "./queue";
export { salvageVectors } from "./salvage";
export { openVectorSearch } from "./search";
export { createVectorTables } from "./store";
export { textKey } from "./text-key";
export type * from "./types";
