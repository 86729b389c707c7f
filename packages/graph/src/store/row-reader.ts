/** Reads the tables that have a row for each symbol, edge or name in doubt. Each method is one statement. */
import { compareText, groupBy, memoize } from "@x/common";
import { visibleAt } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import { type RawBuilder, sql } from "kysely";
import { damageName, doubtsOfRows, edgeKinds, edgeOfRow, type Site, symbolOfRow } from "./rows";
import { byPosition, useKinds } from "./summary";
import { nameStart, rowsPerSlot, slotOf, startOfName } from "./tables";
import type { EdgeQuery, FoundEdge, FoundSymbol, GraphStore } from "./types";

type SymbolTuple = [row: number, id: number, name: string, details: string, path: string, language: string];
/** An edge's row and path, and then the symbol at its far end, whose path is null if it is the same. */
type EdgeTuple = [
  query: number,
  row: number,
  source: number,
  target: number,
  kind: number,
  site: string,
  path: string,
  name: string,
  details: string,
  farPath: string | null,
  language: string,
];
type RowReader = Pick<GraphStore, "edges" | "symbolsWithIds" | "symbolsNamed" | "countUsers" | "doubts">;

const kindList = (kinds: EdgeQuery["kinds"]) => kinds.map((kind) => edgeKinds.indexOf(kind)).join();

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
    sql`${sql.raw(`${table} cross join graph_files where slot = ${slotOf(`${table}.id`)}`)} and ${visible}`;

  const selectSymbols = (condition: RawBuilder<unknown>) =>
    sql`select ${asJson("id, symbol, name, details, path, language")} as tuples
        from ${visibleRows("graph_symbols")} and ${condition}`;

  async function run<Tuple>(statement: RawBuilder<unknown>): Promise<Tuple[]> {
    const { rows } = await statement.$castTo<{ tuples: string | null }>().execute(kysely);
    return JSON.parse(rows[0]?.tuples ?? "[]");
  }

  function selectEdges({ end, ids, kinds, exceptIn, page }: EdgeQuery, number: number) {
    const far = end === "source" ? "target" : "source";
    const all = sql`
      select ${sql.raw(`${number} as query, graph_edges.id, source, target, kind, site, ${far} as far, graph_files.path`)}
      from ${dialect.numbersTable([...new Set(ids)])} cross join ${visibleRows("graph_edges")}
      and ${sql.raw(`${end} = numbers.value and kind in (${kindList(kinds)})`)}
      ${exceptIn ? sql`and not ${isAmong("graph_files.path", exceptIn)}` : sql``}`;
    if (!page) return all;
    return sql`select * from (${all} order by ${dialect.inByteOrder(sql.ref("graph_files.path"))}, graph_edges.id
               ${sql.raw(`limit ${page.limit} offset ${page.offset}`)}) as page`;
  }

  /** Preparing a statement costs more than running a small one, so this is one flat join, and repeats a symbol for each edge. */
  async function edges(queries: readonly EdgeQuery[]) {
    const columns =
      "query, found.id, source, target, kind, site, found.path, name, details, nullif(graph_files.path, found.path), language";
    const tuples = await run<EdgeTuple>(sql`
      select ${asJson(columns)} as tuples from (${sql.join(queries.map(selectEdges), sql` union all `)}) as found
      cross join ${visibleRows("graph_symbols")} and symbol = far`);
    const found = queries.map((): FoundEdge[] => []);
    const symbols = new Map<number, FoundSymbol>();
    const fileAt = memoize((path: string) => ({ path }));
    tuples.sort((a, b) => a[1] - b[1]);
    for (const [query, id, source, to, kind, json, path, name, details, farPath, language] of tuples) {
      const site: Site = JSON.parse(json);
      const edge = edgeOfRow([source, to, kind, site]);
      found[query]?.push({ file: fileAt(path), edge, to, position: id - (site[3] ?? 0) });
      const far = queries[query]?.end === "source" ? to : source;
      if (!symbols.has(far)) symbols.set(far, { symbol: symbolOfRow(farPath ?? path, far, name, details), language });
    }
    return { edges: found.map((list) => list.sort(byPosition)), symbols: [...symbols.values()] };
  }

  return {
    edges,
    symbolsWithIds: async (ids) => (await run<SymbolTuple>(selectSymbols(isAmong("symbol", ids)))).map(foundSymbol),
    async symbolsNamed(names) {
      const isNamed = sql`${isAmong(nameStart, names.map(startOfName))} and ${isAmong("name", names)}`;
      const tuples = await run<SymbolTuple>(selectSymbols(isNamed));
      return tuples.sort((a, b) => compareText(a[4], b[4]) || a[0] - b[0]).map(foundSymbol);
    },
    async countUsers(ids) {
      const counts = sql`
        select target, count(distinct slot) as users from ${visibleRows("graph_edges")}
        and ${isAmong("target", ids)} and kind in (${sql.raw(kindList(useKinds))}) group by target`;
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
