// What a reader already has. Each reading is recorded under an id, with everything that was had before it, so that one
// short word stands for a whole conversation. A record holds a hash of each file, and a file that has changed since is
// shown again.
import { createHash } from "node:crypto";
import { codeOf, groupBy, messageOf, parsePlace, type SourceRange } from "@x/common";
import type { Snapshot } from "@x/indexer";
import * as z from "zod";
import { mergeRanges } from "../../answer/reading/ranges";
import type { Scope } from "../../answer/reading/scope";
import { inMemoryStore, openFindingStore } from "../../memory/finding-store";
import type { OperationContext } from "../context";
import { memoryOptions } from "../memory/options";

const readingId = /^r[\da-f]{9}$/;
const recordSchema = z.array(
  z.object({ path: z.string(), hash: z.string(), lines: z.array(z.tuple([z.int(), z.int()])) }),
);

const digest = (text: string) => createHash("sha256").update(text).digest("hex");

export async function openReadings(context: OperationContext, snapshot: Snapshot, scope: Scope) {
  const options = { ...memoryOptions(context), storeWithoutDisk: () => context.resource("readings", inMemoryStore) };
  const store = await openFindingStore(options, snapshot, ".cairn/readings");
  const hashOf = async (path: string) => digest((await snapshot.text(path)) ?? "").slice(0, 16);

  function recordOf(id: string) {
    try {
      return recordSchema.parse(JSON.parse(store.read(id) ?? ""));
    } catch {
      // A record that is gone or damaged costs only some repeated lines, and the caller is told.
      return undefined;
    }
  }

  async function rangesOf(item: string): Promise<SourceRange[] | undefined> {
    if (!readingId.test(item)) {
      const { path: spelling, startLine = 1, endLine } = parsePlace(item);
      const [path, other] = scope.filesNamed(spelling);
      if (path === undefined || other !== undefined) return undefined;
      return [{ path, startLine, endLine: endLine ?? scope.files.get(path)?.lines ?? 0 }];
    }
    const record = recordOf(item);
    const ranges: SourceRange[] = [];
    for (const { path, hash, lines } of record ?? []) {
      if (hash === (await hashOf(path)))
        ranges.push(...lines.map(([startLine, endLine]) => ({ path, startLine, endLine })));
    }
    return record && ranges;
  }

  return {
    /** The lines that some ids, files and places stand for. */
    async linesOf(items: readonly string[]): Promise<SourceRange[]> {
      const ranges: SourceRange[] = [];
      for (const item of items) {
        const found = await rangesOf(item);
        const message = `${item} is neither the id of a recent reading nor one file, so nothing was left out for it.`;
        if (found) ranges.push(...found);
        else context.notice({ code: "unknown_reading", message });
      }
      return ranges;
    },
    /** Gives the id that stands for these lines from now on, or undefined if they cannot be recorded. */
    async save(ranges: readonly SourceRange[]): Promise<string | undefined> {
      const record: z.infer<typeof recordSchema> = [];
      for (const [path, inFile] of groupBy(mergeRanges(ranges), (range) => range.path)) {
        record.push({ path, hash: await hashOf(path), lines: inFile.map((range) => [range.startLine, range.endLine]) });
      }
      const text = JSON.stringify(record);
      const id = `r${digest(text).slice(0, 9)}`;
      try {
        store.write(id, text);
        return id;
      } catch (error) {
        if (codeOf(error) !== "storage_failed") throw error;
        context.notice({ code: "reading_not_recorded", message: `This reading has no id. ${messageOf(error)}` });
        return undefined;
      }
    },
  };
}
