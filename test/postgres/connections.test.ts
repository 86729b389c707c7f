// Poolers and TLS between Cairn and the server, and what the server's tables may have been through.
import { execFileSync, spawn } from "node:child_process";
import { appendFileSync, chmodSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { expect, it, onTestFinished, vi } from "vitest";
import { refuseSharedSessions } from "../../packages/indexer/src/postgres/pooler";
import { grep, listener, scratch } from "../../packages/indexer/test/scratch";
import {
  describeIfSet,
  describeWithBinaries,
  describeWithServer,
  freePort,
  freshDatabase,
  query,
  startCluster,
  unprivileged,
} from "./support";

vi.mock("../../packages/indexer/src/postgres/pooler", { spy: true });

const { CAIRN_TEST_PGBOUNCER: pgbouncer } = process.env;
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });
const open = (url, repository) => scratch({ [`${repository}.py`]: "marker\n" }).open({ database: { url, repository } });

/** The address of a fresh database, behind a PgBouncer on loopback. */
async function behindPooler(mode) {
  const [server, port] = [new URL(await freshDatabase()), await freePort()];
  const folder = scratch({
    "pooler.ini": `[databases]
* = host=${server.hostname} port=${server.port} user=${server.username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = ${mode}
`,
  });
  chmodSync(folder.root, 0o755);
  const pooler = spawn(pgbouncer, [folder.at("pooler.ini")], {
    stdio: "ignore",
    ...unprivileged(),
  });
  onTestFinished(() => void pooler.kill("SIGKILL"));
  const url = Object.assign(server, { hostname: "127.0.0.1", port }).href;
  await eventually(() => query(url, "select 1"));
  return url;
}

describeWithServer("a pooler", () =>
  describeIfSet("CAIRN_TEST_PGBOUNCER")("PgBouncer", () => {
    const refused = { code: "invalid_config", message: expect.stringContaining("session mode") };

    it("is refused in transaction mode", async () => {
      await expect(open(await behindPooler("transaction"), "shop")).rejects.toMatchObject(refused);
    });

    it("never answers with another repository's code, even if the first probe misses it", async () => {
      vi.mocked(refuseSharedSessions).mockResolvedValue();
      onTestFinished(() => void vi.mocked(refuseSharedSessions).mockReset());
      const url = await behindPooler("transaction");
      const shop = await open(url, "shop");
      const other = new pg.Client(url);
      await other.connect();
      // This takes the session that was set up, so the next statement is given another.
      await other.query("begin");
      await expect(grep(shop, "marker")).rejects.toMatchObject(refused);
      await other.end();
    });

    it("keeps two repositories apart in session mode", async () => {
      const url = await behindPooler("session");
      const [shop, bank] = [await open(url, "shop"), await open(url, "bank")];
      for (const _ of [1, 2]) {
        expect([await grep(shop, "marker"), await grep(bank, "marker")]).toEqual([["shop.py:1"], ["bank.py:1"]]);
      }
    });
  }),
);

describeWithBinaries("TLS", () => {
  it("says what to put in an address that psql accepts, and each remedy works", async () => {
    const { url, data } = await startCluster();
    await expect(open(`${url}?sslmode=prefer`, "shop")).rejects.toThrow("sslmode=disable");
    const request = "req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt -subj /CN=localhost";
    execFileSync("openssl", request.split(" "), { cwd: data, stdio: "ignore", ...unprivileged() });
    appendFileSync(join(data, "postgresql.conf"), "ssl = on\n");
    await query(url, "select pg_reload_conf()");
    const required = `${url.replace("127.0.0.1", "localhost")}?sslmode=require`;
    await eventually(() => expect(open(required, "shop")).rejects.toThrow(/sslrootcert=FILE.*sslmode=no-verify/));
    expect(await grep(await open(`${url}?sslmode=no-verify`, "shop"), "marker")).toEqual(["shop.py:1"]);
    const trusted = `${required}&sslrootcert=${join(data, "server.crt")}`;
    expect(await grep(await open(trusted, "bank"), "marker")).toEqual(["bank.py:1"]);
  });
});

describeWithServer("tables on the server", () => {
  it("are built again when rows are missing, and refused by a reader until then", async () => {
    const url = await freshDatabase();
    const index = await open(url, "shop");
    await index.update();
    await query(url, "delete from cairn_shop.search_documents");
    const reader = await scratch().open({ database: { url, repository: "shop", readOnly: true } });
    await expect(grep(reader, "marker")).rejects.toThrow("inconsistent");
    const heard = listener();
    expect(await grep(index, "marker", heard)).toEqual(["shop.py:1"]);
    expect(heard.notices).toEqual([expect.stringContaining("rebuilt")]);
    expect(await reader.check()).toEqual([]);
  });

  it("are read without the `codes` column of version 0.1.0, and gain it at the next update", async () => {
    const [url, folder] = [await freshDatabase(), scratch({ "a.py": "marker\n", "b.bin": "\0\0\0" })];
    const index = await folder.open({ database: { url, repository: "shop" } });
    await index.update();
    await query(
      url,
      `alter table cairn_shop.index_files drop column codes;
       update cairn_shop.index_state set value = regexp_replace((value::jsonb - 'rows' - 'lineage')::text, '; files \\d+;', '; files 1;')
       where name = 'head'`,
    );
    const reader = await scratch().open({ database: { url, repository: "shop", readOnly: true } });
    const skipped = () => reader.read(async ({ status }) => (await status()).skipped);
    expect(await skipped()).toEqual([{ path: "b.bin", reason: "binary" }]);
    await index.update();
    expect(await skipped()).toEqual([{ path: "b.bin", reason: "binary", code: "binary" }]);
  });
});
