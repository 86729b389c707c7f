import { inBatches } from "@x/common";
import type { Stage, StageOptions } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { readDocuments } from "./documents";
import { largestSegment, planMerges } from "./merge-policy";
import { type PreparedDocument, prepareDocument } from "./prepare";
import { SegmentWriter } from "./segment-writer";
import { readSegmentRows } from "./segments";
import { insertRows, type SegmentRow, tablesOf } from "./tables";

const documentColumns = ["id", "path", "language", "role", "size", "outline", "text", "added"] as const;

export async function openStage(database: Database, options: StageOptions): Promise<Stage<PreparedDocument>> {
  const { generation, fromScratch } = options;
  const tables = tablesOf(database);
  if (fromScratch) {
    for (const table of ["search_documents", "search_segments"] as const) {
      await tables.updateTable(table).set({ retired: generation }).where("retired", "is", null).execute();
    }
  }
  let lastId = await lastDocumentId(database);
  let writer = new SegmentWriter();
  let removed: { id: number; size: number }[] = [];

  async function remove(paths: readonly string[]): Promise<void> {
    if (fromScratch || paths.length === 0) return;
    const retired = await tables
      .updateTable("search_documents")
      .set({ retired: generation })
      .where(({ ref }) => database.dialect.isAmong(ref("path"), paths))
      .where("retired", "is", null)
      .returning(["id", "size"])
      .execute();
    removed = removed.concat(retired);
  }

  return {
    remove,
    async add(files) {
      await remove(files.map(({ path }) => path));
      const rows = [];
      for (const file of files) {
        rows.push([
          ++lastId,
          file.path,
          file.language,
          file.role,
          file.size,
          file.outline,
          file.text,
          generation,
        ] as const);
        writer.add(lastId, file);
        if (writer.size < largestSegment) continue;
        await writer.write(database, generation);
        writer = new SegmentWriter();
      }
      await insertRows(database, "search_documents", documentColumns, rows);
    },
    async finish() {
      await writer.write(database, generation);
      await noteRemovals(database, generation, removed);
      for (const run of planMerges(await readSegmentRows(database, generation))) await merge(database, run, options);
    },
  };
}

/** A segment's range may outlast the rows of its last documents, and ranges must not overlap. */
async function lastDocumentId(database: Database): Promise<number> {
  const tables = tablesOf(database);
  const document = await tables.selectFrom("search_documents").select("id").orderBy("id", "desc").limit(1).execute();
  const segments = await tables.selectFrom("search_segments").select("last_document as id").execute();
  return Math.max(0, ...[...document, ...segments].map(({ id }) => id));
}

async function noteRemovals(database: Database, generation: number, removed: { id: number; size: number }[]) {
  for (const segment of await readSegmentRows(database, generation)) {
    const own = removed.filter(({ id }) => id >= segment.first_document && id <= segment.last_document);
    if (own.length === 0) continue;
    await retireSegments(database, generation, [segment]);
    const ids: number[] = JSON.parse(segment.removed);
    await tablesOf(database)
      .insertInto("search_segments")
      .values({
        ...segment,
        removed: JSON.stringify(ids.concat(own.map(({ id }) => id))),
        removed_size: own.reduce((sum, { size }) => sum + size, segment.removed_size),
        added: generation,
        retired: null,
      })
      .execute();
  }
}

async function retireSegments(database: Database, generation: number, segments: readonly SegmentRow[]) {
  const ids = segments.map(({ id }) => id);
  await tablesOf(database)
    .updateTable("search_segments")
    .set({ retired: generation })
    .where("id", "in", ids)
    .where("retired", "is", null)
    .execute();
}

/** Indexes the stored texts again, so a merged segment is exactly what a fresh build would write. */
async function merge(database: Database, run: readonly SegmentRow[], { generation, signal }: StageOptions) {
  const live = await tablesOf(database)
    .selectFrom("search_documents")
    .select("id")
    .where("id", ">=", Math.min(...run.map((segment) => segment.first_document)))
    .where("id", "<=", Math.max(...run.map((segment) => segment.last_document)))
    .where("retired", "is", null)
    .orderBy("id")
    .execute();
  const writer = new SegmentWriter();
  for (const batch of inBatches(live, 50)) {
    signal?.throwIfAborted();
    const documents = await readDocuments(
      database,
      batch.map(({ id }) => id),
    );
    for (const [id, document] of [...documents].sort(([a], [b]) => a - b)) writer.add(id, prepareDocument(document));
  }
  await retireSegments(database, generation, run);
  await writer.write(database, generation);
}
