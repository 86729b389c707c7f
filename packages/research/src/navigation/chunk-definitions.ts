// Definitions in files that have no graph, from the names that their chunks carry.
import { languageOf } from "@x/chunker/internal";
import { commentLines } from "@x/graph/internal";
import type { Snapshot } from "@x/indexer";
import type { StoredChunk } from "@x/search";
import { columnsOf } from "./source-lines";
import type { Definition } from "./types";

const unitKinds = ["function", "method", "class", "type"] as const;

/** The outline of a file that has no graph. A long function that was split into several chunks is listed once. */
export function outlineFromChunks(chunks: readonly StoredChunk[]): Definition[] {
  const units: Definition[] = [];
  for (const { path, symbol: name, scope, signature, startLine, endLine, ...chunk } of chunks) {
    if (!name) continue;
    const qualifiedName = scope ? `${scope}.${name}` : name;
    const kind = unitKinds.find((known) => known === chunk.kind) ?? (chunk.kind === "block" ? "variable" : "module");
    const last = units.at(-1);
    if (last?.qualifiedName === qualifiedName && last.signature === signature) last.endLine = endLine;
    else units.push({ path, kind, name, qualifiedName, signature, line: startLine, startLine, endLine });
  }
  return units;
}

const statementLanguages = ["sql", "protobuf", "terraform"];

/** The tables, messages, RPCs and blocks of a name. They are in no graph, but their chunks list what they define. */
export async function namedStatements({ search }: Snapshot, spelling: string): Promise<Definition[]> {
  const name = spelling.split(".").at(-1) ?? "";
  const paths = (await search.filesWith([name])).filter((path) => statementLanguages.includes(languageOf(path)));
  const chunks = (await Promise.all(paths.map((path) => search.chunks(path)))).flat();
  return chunks.flatMap((chunk) => {
    const [unit] = chunk.definitions.includes(name) ? outlineFromChunks([chunk]) : [];
    if (!unit) return [];
    const lines = chunk.text.split("\n");
    const comments = commentLines(lines, chunk.language);
    const at = Math.max(
      0,
      lines.findIndex((text, index) => !comments[index] && columnsOf(text, name).length > 0),
    );
    const line = chunk.startLine + at;
    const kind = unit.kind === "class" ? "method" : "type";
    const member = {
      kind,
      name,
      qualifiedName: `${unit.qualifiedName}.${name}`,
      signature: lines[at]?.trim(),
    } as const;
    const found = unit.name === name ? { ...unit, line } : { ...unit, ...member, line, startLine: line, endLine: line };
    return `.${found.qualifiedName}`.endsWith(`.${spelling}`) ? [found] : [];
  });
}
