export { LineTable } from "@x/common";
export { chunkParsed } from "./chunk/chunk-file";
export { type DefinitionTag, type Tag, tagsOf } from "./chunk/tags";
export { chunkerFingerprint } from "./fingerprint";
export { languageOf } from "./languages/detect";
export { holds } from "./mask/conditions";
export { conditionalArms, isModernSymbol } from "./mask/csharp";
export { parseFile } from "./parse/parse-file";
export type { OffsetRange, ParsedFile, SyntaxNode } from "./syntax-node";
