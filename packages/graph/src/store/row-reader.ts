/** Reads the tables that have a row for each symbol, edge or name in doubt. Each method is one statement. */
import { compareText, groupBy } from "@x/common";
import { visibleAt } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { type RawBuilder, sql } from "kysely";
import { damageName, doubtsOfRows, type EdgeRow, edgeKinds, edgeOfRow, symbolOfRow } from "./rows";
import { byPosition, useKinds } from "./summary";
import { rowsPerSlot, slotOf } from "./tables";
import type { EdgeQuery, FileName, FoundEdge, FoundSymbol, GraphStore } from "./types";

type SymbolTuple = [row: number, id: number, name: string, details: string, path: string, language: string];
type RowReader = Pick<GraphStore, "edges" | "symbolsWithIds" | "symbolsNamed" | "countUsers" | "doubts">;

const parseRows = <Tuple>(json: string | null | undefined): Tuple[] => JSON.parse(json ?? "[]");
const kindList = (kinds: EdgeQuery["kinds"]) => sql.raw(kinds.map((kind) => edgeKinds.indexOf(kind)).join());

const foundSymbol = ([, id, name, details, path, language]: SymbolTuple): FoundSymbol => ({
  symbol: symbolOfRow(path, id, name, details),
  language,
});

export function rowReader(database: Database, generation: number): RowReader {
  const { kysely, dialect } = database;
  const visible = visibleAt(generation);
  const asJson = (columns: string) => dialect.rowsAsJson([sql.raw(columns)]);
  const isAmong = (column: string, values: readonly (string | number)[]) => dialect.isAmong(sql.raw(column), values);

  /** The generation's rows of a table, each beside its file. `cross join` fixes SQLite's join order. */
  const visibleRows = (table: string) =>
    sql`${sql.raw(`${table} cross join graph_files where slot = ${slotOf("id")}`)} and ${visible}`;

  const selectSymbols = (condition: RawBuilder<unknown>) =>
    sql`select ${asJson("id, symbol, name, details, path, language")} as tuples
        from ${visibleRows("graph_symbols")} and ${condition}`;

  async function run<Tuple>(statement: RawBuilder<unknown>): Promise<Tuple[]> {
    const { rows } = await statement.$castTo<{ tuples: string | null }>().execute(kysely);
    return parseRows(rows[0]?.tuples);
  }

  function selectEdges({ end, ids, kinds, exceptIn, page }: EdgeQuery, number: number) {
    const far = end === "source" ? "target" : "source";
    const all = sql`
      select ${sql.raw(`${number} as query, id, source, target, kind, site, ${far} as far, slot`)}
      from ${visibleRows("graph_edges")} and ${isAmong(end, ids)} and kind in (${kindList(kinds)})
      ${exceptIn ? sql`and not ${isAmong("path", exceptIn)}` : sql``}`;
    if (!page) return all;
    return sql`select * from (${all} order by ${dialect.inByteOrder(sql.ref("path"))}, id
               limit ${sql.lit(page.limit)} offset ${sql.lit(page.offset)}) as page`;
  }

  async function edges(queries: readonly EdgeQuery[]) {
    // A site is JSON already, so it is joined in as it stands, and parsed only once.
    const { rows } = await sql<Record<"edges" | "files" | "symbols", string | null>>`
      with found as (${sql.join(queries.map(selectEdges), sql` union all `)})
      select
        (select '[' || string_agg(
           '[' || query || ',' || id || ',[' || source || ',' || target || ',' || kind || ',' || site || ']]', ','
         ) || ']' from found) as edges,
        (select ${asJson("slot, path, language")} from graph_files where slot in (select slot from found)) as files,
        (${selectSymbols(sql`symbol in (select far from found)`)}) as symbols`.execute(kysely);
    const files = new Map<number, FileName>();
    for (const [slot, path, language] of parseRows<[number, string, string]>(rows[0]?.files)) {
      files.set(slot, { path, language });
    }
    const found = queries.map((): FoundEdge[] => []);
    for (const [query, id, row] of parseRows<[number, number, EdgeRow]>(rows[0]?.edges).sort((a, b) => a[1] - b[1])) {
      const file = files.get(Math.floor(id / rowsPerSlot));
      const [, to, , [, , , repeat = 0]] = row;
      if (file) found[query]?.push({ file, edge: edgeOfRow(row), to, position: id - repeat });
    }
    return {
      edges: found.map((list) => list.sort(byPosition)),
      symbols: parseRows<SymbolTuple>(rows[0]?.symbols).map(foundSymbol),
    };
  }

  return {
    edges,
    symbolsWithIds: async (ids) => (await run<SymbolTuple>(selectSymbols(isAmong("symbol", ids)))).map(foundSymbol),
    async symbolsNamed(names) {
      const tuples = await run<SymbolTuple>(selectSymbols(isAmong("name", names)));
      return tuples.sort((a, b) => compareText(a[4], b[4]) || a[0] - b[0]).map(foundSymbol);
    },
    async countUsers(ids) {
      const counts = sql`
        select target, count(distinct slot) as users from ${visibleRows("graph_edges")}
        and ${isAmong("target", ids)} and kind in (${kindList(useKinds)}) group by target`;
      return new Map(
        await run<[number, number]>(sql`select ${asJson("target, users")} as tuples from (${counts}) as counts`),
      );
    },
    async doubts(paths, names) {
      if (paths.length === 0) return [];
      const tuples = await run<[path: string, language: string, doubts: string]>(sql`
        select ${asJson("path, language, doubts")} as tuples from graph_files cross join graph_doubts
        where ${isAmong("path", paths)} and ${visible} and ${isAmong("name", [...names, damageName])}
        and id between slot * cast(${sql.lit(rowsPerSlot)} as bigint) and (slot + 1) * cast(${sql.lit(rowsPerSlot)} as bigint) - 1`);
      const byPath = groupBy(tuples, ([path]) => path);
      return paths.flatMap((path) => {
        const rows = byPath.get(path);
        return rows?.[0] ? { path, language: rows[0][1], ...doubtsOfRows(rows.map(([, , doubts]) => doubts)) } : [];
      });
    },
  };
}
