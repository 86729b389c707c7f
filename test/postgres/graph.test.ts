import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openLibsql } from "@x/storage/libsql";
import { sql } from "kysely";
import { describe, expect, it, onTestFinished } from "vitest";
import { scratch } from "../../packages/indexer/test/scratch";
import { root } from "../../scripts/checkout.mjs";
import { describeWithServer, freshDatabase, query } from "./support";

/** A page requests a route, whose handler queues a job, which sends a signal, whose receiver saves. */
const application = {
  "page.ts": 'export function buy() { return fetch("/api/orders", { method: "POST" }); }\n',
  "main.py": `from fastapi import FastAPI
from jobs import ship
app = FastAPI()
@app.post("/api/orders")
def order(cart):
    cart.save()
    ship.delay(7)
`,
  "jobs.py": `from celery import shared_task
from django.dispatch import Signal
shipped = Signal()
@shared_task
def ship(order): shipped.send(sender=None)
`,
  "mail.py": `from django.dispatch import receiver
from jobs import shipped
class Log:
    def save(self): self.save()
@receiver(shipped)
def record(sender): Log().save()
`,
  // PostgreSQL refuses a NUL in JSON, and the second signature must not be taken for one.
  "odd.py": `${"# padding\n".repeat(1000)}def nul(mark="\0"): pass\ndef escaped(mark="\\u0000"): pass\n`,
};

const [, documentedQuery] = /```sql\n(with recursive[^`]*)```/.exec(readFileSync(join(root, "docs/graph.md"), "utf8"));

const graphOf = (index) =>
  index.read(async ({ graph }) => {
    const edges = [];
    for await (const edge of graph.edges()) edges.push(edge);
    return {
      edges,
      entryPoints: await graph.entryPoints(),
      callers: await Promise.all(["order", "ship", "record", "save", "escaped"].map((name) => graph.callers(name))),
      path: await graph.path("buy", "save"),
      impact: await graph.impact("save"),
      deps: await graph.deps("jobs.py"),
    };
  });

/** `open` gives an index of the folder, and a way to run plain SQL on its database. */
function views(open) {
  it("answers the manual's recursive query from the published generation, and takes no writes", async () => {
    const folder = scratch(application);
    const { index, select } = await open(folder);
    const callers = async () => (await select(documentedQuery)).map((row) => Object.values(row).join(" "));
    await index.update();
    expect(await callers()).toEqual(["mail.py Log.save 0", "mail.py record 1", "jobs.py ship 2", "main.py order 3"]);
    expect(await select("select kind, line, via from code_edges where path = 'page.ts'")).toEqual([
      { kind: "calls", line: 1, via: "HTTP request" },
    ]);
    expect(
      await select("select kind, language, line, start_line, end_line from code_symbols where name = 'Log'"),
    ).toEqual([{ kind: "class", language: "python", line: 3, start_line: 3, end_line: 4 }]);
    await expect(select("delete from code_edges")).rejects.toThrow(/view/);

    folder.write({ "main.py": "def order(cart): pass\n" });
    await index.update();
    expect(await callers()).toEqual(["mail.py Log.save 0", "mail.py record 1", "jobs.py ship 2"]);
    // These rows are as a writer leaves them before it publishes.
    await select("update graph_files set added = 3 where path = 'jobs.py'");
    await select("update graph_files set retired = 3 where path = 'mail.py'");
    expect(await callers()).toEqual(["mail.py Log.save 0", "mail.py record 1"]);
  });
}

describe("libSQL", () =>
  views(async (folder) => {
    const { kysely } = openLibsql(folder.at(".cairn/index.db"));
    onTestFinished(() => kysely.destroy());
    return { index: await folder.open(), select: async (text) => (await sql.raw(text).execute(kysely)).rows };
  }));

describeWithServer("PostgreSQL", () => {
  async function open(folder) {
    const url = await freshDatabase();
    const index = await folder.open({ database: { url, repository: "shop" } });
    return { index, select: (text) => query(`${url}?options=-csearch_path%3Dcairn_shop`, text) };
  }
  views(open);

  it("gives the same graph as libSQL, with routes, requests and events", async () => {
    const folder = scratch(application);
    const [embedded, { index: shared }] = [await folder.open(), await open(folder)];
    const graph = await graphOf(shared);
    expect(graph).toEqual(await graphOf(embedded));
    expect(graph.path.hops.map(({ to, via }) => [to.name, via !== undefined])).toEqual([
      ["order", true],
      ["ship", true],
      ["record", true],
      ["save", false],
    ]);
    expect(graph.impact.entryPoints.map(({ kind }) => kind).sort()).toEqual(["job", "listener", "route"]);
    expect(graph.callers[3].coverage.gaps).toMatchObject([{ path: "main.py", line: 6, cause: "receiver" }]);

    folder.write({ "main.py": application["main.py"].replace("/api/orders", "/api/carts") });
    const edited = await graphOf(shared);
    expect(edited).toEqual(await graphOf(embedded));
    // The request no longer reaches the handler, which only its registration now names.
    expect(edited.callers[0].edges).toMatchObject([{ path: "main.py", via: "FastAPI route POST /api/carts" }]);
  });
});
