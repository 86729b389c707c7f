/**
 * Two views of the published generation, for people who query the database themselves. `docs/graph.md` documents their
 * columns, so those must stay as they are whatever becomes of the tables.
 */
import { publishedGeneration, visibleAt } from "@x/storage/generations";
import { type Database, hasColumn } from "@x/storage/sql";
import { sql } from "kysely";
import { edgeKinds } from "./rows";
import { slotOf } from "./tables";

export async function createViews(database: Database): Promise<void> {
  const { asJson } = database.dialect;
  const [details, site] = [asJson(sql.raw("details")), asJson(sql.raw("site"))];
  const kind = sql.raw(`case kind ${edgeKinds.map((name, at) => `when ${at} then '${name}'`).join(" ")} end`);
  const published = (table: string) =>
    sql`${sql.raw(`${table} join graph_files on slot = ${slotOf("id")}`)}
        where ${visibleAt(publishedGeneration(database.dialect))}`;
  const views = {
    code_symbols: sql`
      select symbol as id, name, ${details} ->> 1 as qualified_name, ${details} ->> 0 as kind, language, path,
        cast(${details} ->> 2 as integer) as line,
        cast(${details} ->> 3 as integer) as start_line,
        cast(${details} ->> 4 as integer) as end_line
      from ${published("graph_symbols")}`,
    code_edges: sql`
      select source, target, ${kind} as kind, path, cast(${site} ->> 0 as integer) as line, ${site} ->> 1 as name,
        ${site} -> 2 ->> 'via' as via
      from ${published("graph_edges")} and kind <> ${sql.lit(edgeKinds.indexOf("defines"))}`,
  };
  for (const [name, query] of Object.entries(views)) {
    // A view is never replaced, because the team's own views may depend on it.
    if (!(await hasColumn(database, name, "path")))
      await sql`create view ${sql.table(name)} as ${query}`.execute(database.kysely);
  }
}
