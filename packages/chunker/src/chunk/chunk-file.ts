import { grammarOf } from "../languages/detect";
import { LineTable } from "../lines";
import { limitsOf } from "../options";
import { parseFile } from "../parse/parse-file";
import type { ParsedFile, SyntaxNode } from "../syntax-node";
import type { ChunkedFile, ChunkInput, ChunkOptions, Grammar } from "../types";
import { assemble } from "./assemble";
import { cutCode } from "./code";
import { importsOf, syntaxErrors } from "./facts";
import { viewNotebook } from "./notebook";
import { outline } from "./outline";
import { cutSections, markdownHeadings, rstHeadings } from "./sections";
import { type Definition, type Label, paragraphs, type Sheet, type Span, wholeOrPieces } from "./spans";

/** Where a file is to be cut, and what was learnt on the way. */
interface Plan extends Partial<Pick<ChunkedFile, "diagnostics">> {
  sheet: Sheet;
  spans: Span[];
  definitions?: Definition[];
}

const DOCUMENT_FORMATS = new Map<string, (sheet: Sheet) => Plan>([
  ["markdown", (sheet) => ({ sheet, spans: cutSections(sheet, markdownHeadings(sheet.lines)) })],
  ["rst", (sheet) => ({ sheet, spans: cutSections(sheet, rstHeadings(sheet.lines)) })],
  ["notebook", planNotebook],
]);

/** Cuts a file into chunks along its functions, classes, headings or cells. Every non-blank line lands in one. */
export async function chunkFile(input: ChunkInput): Promise<ChunkedFile> {
  const parsed = await parseFile(input);
  const { path, language, root } = parsed;
  const grammar = grammarOf(path, language, input);
  const { text, chunks, diagnostics } = chunkParsed(parsed, input);
  return { path, language, text, chunks, imports: root && grammar ? importsOf(root, grammar) : [], diagnostics };
}

/** The cutting alone, for callers that also use the tree. Pass the options that `parseFile` had. */
export function chunkParsed(
  parsed: ParsedFile,
  options: ChunkOptions = {},
): Pick<ChunkedFile, "text" | "chunks" | "diagnostics"> {
  const { sheet, spans, definitions = [], diagnostics = [] } = plan(parsed, options);
  return { text: sheet.lines.text, chunks: assemble(parsed, sheet, spans, definitions), diagnostics };
}

function plan({ path, language, text, root, failure }: ParsedFile, options: ChunkOptions): Plan {
  const sheet = { ...limitsOf(options), lines: new LineTable(text) };
  const grammar = grammarOf(path, language, options);
  if (root && grammar) return planCode(sheet, root, grammar);
  return DOCUMENT_FORMATS.get(language)?.(sheet) ?? planPlain(sheet, failure);
}

const wholeFile = ({ lines }: Sheet, label: Label): Span => ({ first: 1, last: lines.count, label });

function planCode(sheet: Sheet, root: SyntaxNode, grammar: Grammar): Plan {
  const { items, definitions } = outline(root, sheet, grammar);
  const spans = cutCode(sheet, wholeFile(sheet, { kind: "block" }), items);
  return { sheet, spans, definitions, diagnostics: syntaxErrors(root) };
}

function planNotebook(raw: Sheet): Plan {
  const view = viewNotebook(raw.lines.text);
  if (!view) return planPlain(raw, "it is not a valid notebook");
  const sheet = { ...raw, lines: new LineTable(view.text) };
  return { sheet, spans: view.cells.flatMap((cell) => wholeOrPieces(sheet, { ...cell, label: { kind: "cell" } })) };
}

function planPlain(sheet: Sheet, failure: string | undefined): Plan {
  const spans = paragraphs(sheet, wholeFile(sheet, { kind: "text" }));
  if (!failure) return { sheet, spans };
  const endLine = sheet.lines.lineAt(Math.max(0, sheet.lines.text.length - 1));
  return { sheet, spans, diagnostics: [{ startLine: 1, endLine, message: `cut as plain text, because ${failure}` }] };
}
