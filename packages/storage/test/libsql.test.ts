import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createClient, Sqlite3Client } from "@libsql/client/sqlite3";
import { sql } from "kysely";
import { expect, it, onTestFinished, vi } from "vitest";
import { bulkInsertInto } from "../src/bulk";
import { collectTables, createGenerationalTable, rollBackTables, visibleAt } from "../src/generations";
import { openLibsql } from "../src/libsql";

const insertRows = bulkInsertInto();

async function opened() {
  const folder = mkdtempSync(join(tmpdir(), "cairn db#"));
  const database = openLibsql(join(folder, "test.db"));
  onTestFinished(async () => {
    await database.kysely.destroy();
    rmSync(folder, { recursive: true });
  });
  await sql`pragma journal_mode = wal`.execute(database.kysely);
  await createGenerationalTable(database, "things", "name text, data blob");
  const names = async (where = sql`true`, kysely = database.kysely) =>
    (await sql`select name from things where ${where} order by name`.execute(kysely)).rows.map((row) => row.name);
  return { database, names, url: pathToFileURL(join(folder, "test.db")).href };
}

it("commits a write that first met a busy database", async () => {
  const { database, url } = await opened();
  const other = createClient({ url });
  const holding = await other.transaction("write");
  const write = insertRows(database, "things", ["name", "added"], [["late", 1]]);
  await setTimeout(400);
  await holding.commit();
  await write;
  expect((await other.execute("select name from things")).rows.map((row) => row.name)).toEqual(["late"]);
  other.close();
});

it("gives a transaction the data of its first moment", async () => {
  const { database, names } = await opened();
  await database.kysely.transaction().execute(async (snapshot) => {
    await insertRows(database, "things", ["name", "data", "added"], [["new", Uint8Array.of(0, 1), 1]]);
    expect(await names(sql`true`, snapshot)).toEqual([]);
  });
  expect((await sql`select data from things`.execute(database.kysely)).rows).toEqual([{ data: Uint8Array.of(0, 1) }]);
});

it("closes a snapshot's connection when the snapshot outlasts the database", async () => {
  const { database } = await opened();
  const close = vi.spyOn(Sqlite3Client.prototype, "close");
  onTestFinished(() => close.mockRestore());
  await database.kysely.transaction().execute(async () => {
    await database.kysely.destroy();
    close.mockClear();
  });
  expect(close).toHaveBeenCalledOnce();
});

it("shows, rolls back and collects rows by generation", async () => {
  const { database, names } = await opened();
  const rows = [
    ["gone", 1, 2],
    ["kept", 1, null],
    ["replaced", 2, 3],
    ["staged", 3, null],
  ];
  await insertRows(database, "things", ["name", "added", "retired"], rows);
  expect(await names(visibleAt(2))).toEqual(["kept", "replaced"]);
  await rollBackTables(database, ["things"], 2);
  await collectTables(database, ["things"], 2);
  expect(await names(visibleAt(3))).toEqual(["kept", "replaced"]);
  expect(await names(database.dialect.isAmong(sql.ref("name"), ["gone", "kept"]))).toEqual(["kept"]);
});
