export type { ParsedFile, SyntaxNode } from "./syntax-node";
