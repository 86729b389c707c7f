// Chunking cuts a file into pieces that make sense alone, for search to rank and show. Code goes through three steps:
//
// 1. outline.ts lists the statements, each with the comments above it. A named definition is a "unit" (units.ts), and
//    gets a label with its name and signature (describe.ts). A unit that is too long is listed with its members.
// 2. code.ts turns that list into spans of lines. A unit stays whole if it fits, short neighbours are merged, and a
//    long function becomes overlapping windows.
// 3. assemble.ts gives each span its text, its id and the names that it defines.
//
// For example, a file with three imports and a class of 300 lines gives one chunk for the imports, one for the head
// of the class, and one for each sizeable method, with the class as its scope.
//
// Markdown and reStructuredText are cut at headings, notebooks at cells, SQL, protobuf and HCL at statements, and all
// other text at blank lines.

import { LineTable } from "@x/common";
import { checkInput } from "../input";
import { limitsOf, type TokenOptions, tokenLimitOf } from "../options";
import { parseFile } from "../parse/parse-file";
import { sha256 } from "../platform/node";
import type { ParsedFile, SyntaxNode } from "../syntax-node";
import type { Chunk, ChunkedFile, ChunkInput, ChunkOptions, Grammar } from "../types";
import { assemble } from "./assemble";
import { cutCode } from "./code";
import { importsOf, syntaxErrors } from "./facts";
import { viewNotebook } from "./notebook";
import { outline } from "./outline";
import { cutSections, markdownHeadings, rstHeadings } from "./sections";
import { type Definition, type Label, paragraphs, type SourceText, type Span, wholeOrPieces } from "./spans";
import { cutStatements, statementFormats } from "./statements";

/** Where a file is to be cut, with the definitions and syntax errors that were found in it. */
interface Plan extends Partial<Pick<ChunkedFile, "diagnostics">> {
  source: SourceText;
  spans: Span[];
  definitions?: Definition[];
}

const DOCUMENT_FORMATS = new Map<string, (source: SourceText) => Plan>([
  ["markdown", (source) => ({ source, spans: cutSections(source, markdownHeadings(source.lines)) })],
  ["rst", (source) => ({ source, spans: cutSections(source, rstHeadings(source.lines)) })],
  ["notebook", planNotebook],
  ...Object.entries(statementFormats).map(
    ([language, format]) => [language, (source: SourceText) => ({ source, ...cutStatements(source, format) })] as const,
  ),
]);

/** Cuts a file into chunks along its functions, classes, headings or cells. Every non-blank line lands in one. */
export async function chunkFile(input: ChunkInput): Promise<ChunkedFile> {
  const notices = checkInput(input);
  const parsed = await parseFile(input);
  const { path, language, root, grammar } = parsed;
  const { text, chunks, diagnostics } = chunkParsed(parsed, input);
  for (const chunk of chunks) chunk.hash = sha256(chunk.text);
  const imports = root && grammar ? importsOf(root, grammar) : [];
  return { path, language, text, chunks, imports, diagnostics, ...(notices.length > 0 && { notices }) };
}

/** Cuts a file that is already parsed, for callers that also use the tree. Pass the options that `parseFile` had. */
export function chunkParsed(
  parsed: ParsedFile,
  options: ChunkOptions & TokenOptions = {},
): Pick<ChunkedFile, "text" | "chunks" | "diagnostics"> {
  const { source, spans, definitions = [], diagnostics = [] } = plan(parsed, options);
  const chunks = assemble(parsed, source, spans, definitions);
  return { text: source.lines.text, chunks, diagnostics: [...diagnostics, ...overTokenLimit(source, chunks)] };
}

/** A character cannot be cut, so one that alone has too many tokens is the only chunk that can be over the limit. */
function overTokenLimit({ fitsInTokens }: SourceText, chunks: Chunk[]): ChunkedFile["diagnostics"] {
  if (!fitsInTokens) return [];
  return chunks
    .filter(({ text }) => text.length <= 2 && !fitsInTokens(text))
    .map(({ startLine, endLine }) => ({ startLine, endLine, message: "one character is over maxTokens by itself" }));
}

function plan(
  { language, text, grammar, root, failure, markup }: ParsedFile,
  options: ChunkOptions & TokenOptions,
): Plan {
  const source = { ...limitsOf(options), fitsInTokens: tokenLimitOf(options), lines: new LineTable(text) };
  if (root && grammar && markup?.scripts.length !== 0) return planCode(source, root, grammar);
  return DOCUMENT_FORMATS.get(language)?.(source) ?? planPlain(source, failure);
}

const wholeFile = ({ lines }: SourceText, label: Label): Span => ({ first: 1, last: lines.count, label });

function planCode(source: SourceText, root: SyntaxNode, grammar: Grammar): Plan {
  const { items, definitions } = outline(root, source, grammar);
  const spans = cutCode(source, wholeFile(source, { kind: "block" }), items);
  return { source, spans, definitions, diagnostics: syntaxErrors(root) };
}

function planNotebook(raw: SourceText): Plan {
  const view = viewNotebook(raw.lines.text);
  if (!view) return planPlain(raw, "it is not a valid notebook");
  const source = { ...raw, lines: new LineTable(view.text) };
  return { source, spans: view.cells.flatMap((cell) => wholeOrPieces(source, { ...cell, label: { kind: "cell" } })) };
}

function planPlain(source: SourceText, failure: string | undefined): Plan {
  const spans = paragraphs(source, wholeFile(source, { kind: "text" }));
  if (!failure) return { source, spans };
  const endLine = source.lines.lineAt(Math.max(0, source.lines.text.length - 1));
  return { source, spans, diagnostics: [{ startLine: 1, endLine, message: `cut as plain text, because ${failure}` }] };
}
