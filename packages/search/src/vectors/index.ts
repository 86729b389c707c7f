export { collectVectors } from "./collect";
export { countEmbedded } from "./coverage";
export { embedMissing } from "./queue";
export { salvageVectors } from "./salvage";
export { openVectorSearch } from "./search";
export { createVectorTables } from "./store";
export { textKey } from "./text-key";
export type * from "./types";
