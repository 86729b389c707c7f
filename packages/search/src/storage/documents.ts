import { inflateRawSync } from "node:zlib";
import { CairnError } from "@x/common";
import { visibleAt } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import type { DocumentChunk, SourceDocument } from "../types";
import { tablesOf } from "./tables";

export const damagedIndex = (cause?: unknown) =>
  new CairnError("storage_failed", "The search index is damaged. Rebuild the index.", { cause });

export function inflate(data: Uint8Array): Buffer {
  try {
    return inflateRawSync(data, { chunkSize: Math.max(1024, data.length * 6) });
  } catch (error) {
    throw damagedIndex(error);
  }
}

/** The documents that still have a row, by id. */
export async function readDocuments(database: Database, ids: readonly number[]): Promise<Map<number, SourceDocument>> {
  const rows = await tablesOf(database)
    .selectFrom("search_documents")
    .select(["id", "path", "language", "role", "outline", "text"])
    .where(({ ref }) => database.dialect.isAmong(ref("id"), ids))
    .execute();
  return new Map(
    rows.map(({ id, path, language, role, outline, text }) => {
      const chunks: DocumentChunk[] = JSON.parse(inflate(outline).toString());
      return [id, { path, language, generated: role === "generated", text: inflate(text).toString(), chunks }];
    }),
  );
}

/** Texts, still deflated, by id. */
export async function readPackedTexts(database: Database, ids: readonly number[]): Promise<Map<number, Uint8Array>> {
  const rows = await tablesOf(database)
    .selectFrom("search_documents")
    .select(["id", "text"])
    .where(({ ref }) => database.dialect.isAmong(ref("id"), ids))
    .execute();
  return new Map(rows.map(({ id, text }) => [id, text]));
}

/** The text of one document, found by the table's own index, so that nothing else has to be read. */
export async function readTextAt(database: Database, generation: number, path: string): Promise<string | undefined> {
  const row = await tablesOf(database)
    .selectFrom("search_documents")
    .select("text")
    .where("path", "=", path)
    .where(visibleAt(generation))
    .executeTakeFirst();
  return row && inflate(row.text).toString();
}
