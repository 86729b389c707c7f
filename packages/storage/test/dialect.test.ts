import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { bulkInsertInto, selectTuples } from "../src/bulk";
import { openLibsql } from "../src/libsql";
import { addColumn, hasColumn } from "../src/sql";

it("no store asks which dialect it has", () => {
  const packages = fileURLToPath(new URL("../..", import.meta.url));
  const sources = ["storage", "graph", "search", "indexer"].flatMap((name) =>
    readdirSync(join(packages, name, "src"), { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".ts"))
      .map((file) => join(name, "src", file)),
  );
  const comparison = /dialect\s*[!=]==?|[!=]==?\s*[\w.]*dialect\b|switch \([\w.]*dialect\b/i;
  expect(sources.length).toBeGreaterThan(100);
  expect(sources.filter((file) => comparison.test(readFileSync(join(packages, file), "utf8")))).toEqual([]);
});

it("adds a column once, and keeps the rows that were there", async () => {
  const database = openLibsql();
  const kysely = database.kysely.withTables<{ pots: { name: string; glaze: string | null } }>();
  const insertRows = bulkInsertInto<{ pots: { name: string; glaze: string | null } }>();
  expect(await hasColumn(database, "pots", "name")).toBe(false);
  await kysely.schema.createTable("pots").addColumn("name", "text").execute();
  await insertRows(database, "pots", ["name"], [["jug"]]);
  await addColumn(database, "pots", "glaze", "text");
  await addColumn(database, "pots", "glaze", "text");
  await insertRows(database, "pots", ["name", "glaze"], [["cup", "ash"]]);
  expect(await selectTuples(database, kysely.selectFrom("pots").selectAll(), ["glaze", "name"])).toEqual([
    [null, "jug"],
    ["ash", "cup"],
  ]);
  await database.kysely.destroy();
});
