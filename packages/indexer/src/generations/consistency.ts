/**
 * The quick check of a generation, made before it is published, built on or served.
 *
 * Search and the graph must each hold as many files as the head names, and each table must have as many rows as it
 * had when the generation was published. That takes one statement, and finds lost and stray rows. It does not look
 * inside a row; `live/check.ts` does.
 */
import { CairnError, messageOf } from "@x/common";
import { countVisible } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import type { Head } from "./head";
import { contentTables, isFromThisVersion } from "./stores";

/** Carried as the cause of an error, and says what is wrong. */
class Inconsistency extends Error {}

export const isInconsistency = (error: unknown): error is CairnError & { cause: Error } =>
  error instanceof CairnError && error.cause instanceof Inconsistency;

const rebuildAdvice = { purpose: "build it again", operation: "index", option: "force", value: true };

const inconsistent = (problem: string) =>
  new CairnError("storage_failed", `The index is inconsistent: ${problem}.`, {
    cause: new Inconsistency(problem),
    advice: rebuildAdvice,
  });

/** Throws if the generation is inconsistent. Otherwise gives the counts of its rows. */
export async function requireConsistent(database: Database, head: Head): Promise<Head["rows"]> {
  // Another version may have other tables.
  if (!isFromThisVersion(head.fingerprint)) return undefined;
  const rows = await countVisible(database, ["index_files", ...contentTables.flat()], head.generation).catch(
    (error: unknown) => {
      throw /no such table|relation .* does not exist/.test(messageOf(error)) ? inconsistent("a table is gone") : error;
    },
  );
  for (const [table] of contentTables) {
    if (table && rows[table] !== head.files) throw inconsistent(`${table} has ${rows[table]} of ${head.files} files`);
  }
  for (const [table, count] of Object.entries(rows)) {
    const published = head.rows?.[table] ?? count;
    if (count !== published) throw inconsistent(`${table} has ${count} rows instead of ${published}`);
  }
  return rows;
}
