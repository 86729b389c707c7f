import { LineTable } from "../lines";
import { limitsOf } from "../options";
import { parseFile } from "../parse/parse-file";
import type { ParsedFile } from "../syntax-node";
import type { ChunkedFile, ChunkInput, ChunkOptions } from "../types";
import { assemble } from "./assemble";
import { paragraphs } from "./spans";

/** Cuts a file into chunks along its functions, classes, headings or cells. Every non-blank line lands in one. */
export async function chunkFile(input: ChunkInput): Promise<ChunkedFile> {
  return chunkParsed(await parseFile(input), input);
}

/** The second half of `chunkFile`, for callers that also use the tree. Pass the options that `parseFile` had. */
export function chunkParsed(parsed: ParsedFile, options: ChunkOptions = {}): ChunkedFile {
  const { path, language, text } = parsed;
  const sheet = { ...limitsOf(options), lines: new LineTable(text) };
  const spans = paragraphs(sheet, { first: 1, last: sheet.lines.count, label: { kind: "text" } });
  return { path, language, text, chunks: assemble(parsed, sheet, spans, []), imports: [], diagnostics: [] };
}
