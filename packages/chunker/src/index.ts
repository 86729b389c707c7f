export { CairnError } from "@x/common";
export { chunkFile } from "./chunk/chunk-file";
export { type DecodedText, decodeText } from "./decode";
export type * from "./types";
