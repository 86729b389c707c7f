import { readdirSync } from "node:fs";
import { inspect } from "node:util";
import { expect, it, onTestFinished, vi } from "vitest";
import { runWorker } from "../../packages/indexer/src";
import { importPeer } from "../../packages/indexer/src/postgres/errors";
import { contents, grep, listener, modules, scratch } from "../../packages/indexer/test/scratch";
import { fakeEmbedder } from "../../packages/search/test/vectors/support";
import { asRole, describeWithServer, freePort, freshDatabase, query, uniqueName } from "./support";

const open = (folder, url, more = {}) => folder.open({ database: { url, repository: "shop", ...more } });
const dropConnections = (url) =>
  query(
    url,
    `select pg_terminate_backend(pid, 5000) from pg_stat_activity
     where datname = current_database() and application_name like 'cairn %'`,
  );

async function startWorker(url, embedder) {
  const [stop, heard] = [new AbortController(), listener()];
  const running = runWorker({ url, embedder, signal: stop.signal, onEvent: heard.onEvent });
  const finish = () => {
    stop.abort();
    return running;
  };
  onTestFinished(async () => void (await finish()));
  await vi.waitFor(() => expect(heard.notices).toHaveLength(2), { timeout: 30_000 });
  return finish;
}

it.each([
  async () => `postgres://ada:s3cr%40t@127.0.0.1:${await freePort()}/shop`,
  async () => `postgres://ada@127.0.0.1:${await freePort()}/shop?password=s3cr@t`,
  async () => "postgres://ada:s3cr#t/x@127.0.0.1/shop",
  async () => "mysql://ada:s3cr@t@127.0.0.1/shop",
])("names the setting, and never the password, for unusable address %#", async (address) => {
  const error = await open(scratch(), await address()).catch((thrown) => thrown);
  expect(error.message).toContain("database.url");
  expect(inspect(error, { depth: 9, showHidden: true })).not.toContain("s3cr");
});

it("says what to install when a driver is missing", async () => {
  const absent = "no-such-driver";
  await expect(importPeer("pg", () => import(absent))).rejects.toThrow("npm install pg pg-boss@10");
});

describeWithServer("a shared database", () => {
  it("keeps repositories apart, and lists them for an unknown name", async () => {
    const url = await freshDatabase();
    const names = ["web-app", "web_app", "Web App'; --"];
    await Promise.all(
      names.map(async (repository, at) =>
        (await open(scratch({ [`${at}.py`]: "x = 1\n" }), url, { repository })).update(),
      ),
    );
    for (const [at, repository] of names.entries()) {
      expect(await grep(await open(scratch(), url, { repository }), "x")).toEqual([`${at}.py:1`]);
    }
    const unknown = await open(scratch(), url, { repository: "wep" });
    await expect(grep(unknown, "x")).rejects.toThrow(/no index of "wep".*web-app/);
  });

  it("follows only the checkout that last indexed, and names its commit elsewhere", async () => {
    const [url, ours, theirs] = [
      await freshDatabase(),
      scratch({ "ours.py": "x = 1\n" }),
      scratch({ "theirs.py": "x = 2\n" }),
    ];
    ours.commit();
    const first = await open(ours, url);
    expect(await grep(first, "x")).toEqual(["ours.py:1"]);
    const second = await open(theirs, url);
    const commit = ours.git("rev-parse", "HEAD").trim();
    expect(await second.read(async (snapshot) => snapshot)).toMatchObject({
      commit,
      notices: [expect.stringContaining(commit.slice(0, 12))],
    });
    expect(await grep(second, "x")).toEqual(["ours.py:1"]);
    await second.update();
    expect(await grep(first, "x")).toEqual(["theirs.py:1"]);
    expect(readdirSync(theirs.root)).toEqual(["theirs.py"]);
  });

  it("tells a role which right it lacks", async () => {
    const [url, role] = [await freshDatabase(), uniqueName()];
    await (await open(scratch({ "a.py": "x = 1\n" }), url)).update();
    await query(url, `create role ${role} login password 'hunter2'`);
    onTestFinished(async () => void (await query(url, `drop role ${role}`)));
    const reader = () => open(scratch(), asRole(url, role, "hunter2"), { readOnly: true });
    await expect(grep(await reader(), "x")).rejects.toThrow(/permission denied for schema cairn_shop.*Grant/);
    await query(url, `grant pg_read_all_data to ${role}`);
    expect(await grep(await reader(), "x")).toEqual(["a.py:1"]);
    await expect((await reader()).update()).rejects.toThrow("read-only");
  });

  it("carries a read over a lost connection, unless the generation has changed", async () => {
    const [url, folder] = [await freshDatabase(), scratch({ "a.py": "x = 1\n" })];
    const read = async (meanwhile) =>
      (await open(folder, url)).read(async ({ search }) => {
        await dropConnections(url);
        await meanwhile?.();
        return search.text("a.py");
      });
    expect(await read(undefined)).toBe("x = 1\n");
    await expect(read(async () => (await open(folder, url)).update({ force: true }))).rejects.toThrow("Ask again");
  });

  it("starts an update again when the writer loses its lock", async () => {
    const [url, folder, heard] = [await freshDatabase(), scratch(modules(400)), listener()];
    const index = await open(folder, url);
    let dropping: unknown;
    const onEvent = (event) => {
      heard.onEvent(event);
      if (event.step === "Indexing") dropping ??= dropConnections(url);
    };
    expect(await index.update({ onEvent })).toMatchObject({ generation: 1, files: 400 });
    await dropping;
    expect(heard.notices).toEqual([expect.stringContaining("starts again")]);
    expect(await grep(index, "def f")).toHaveLength(400);
  });

  it("shares parsing and embedding with a worker, and sends it no key", async () => {
    const token = `ghp_${"a1".repeat(18)}`;
    const [url, folder] = [await freshDatabase(), scratch({ ...modules(500), "deploy.py": `TOKEN = "${token}"\n` })];
    const limits = { inputsPerBatch: 32 };
    const finish = await startWorker(url, fakeEmbedder({ limits }));
    await query(url, `alter table cairnjobs.payloads add check (position('${token}'::bytea in input) = 0)`);
    const embedder = async () => fakeEmbedder({ limits });
    const index = await folder.open({ database: { url, repository: "shop" }, embedder });
    const { chunks, embedded } = await index.update();
    expect(embedded).toBe(chunks);
    const jobs = await finish();
    expect(Math.min(jobs.parsing, jobs.embedding)).toBeGreaterThan(0);
    expect(await contents(index)).toEqual(await contents(await folder.open()));
    expect(await query(url, "select id from cairnjobs.payloads union select id from cairnjobs.job")).toEqual([]);
  });

  it("gives no text to a worker with another model", async () => {
    const [url, other, heard] = [await freshDatabase(), fakeEmbedder({ id: "other" }), listener()];
    await startWorker(url, other);
    const options = { database: { url, repository: "shop" }, embedder: async () => fakeEmbedder() };
    const { chunks, embedded } = await (await scratch(modules(5)).open(options)).update(heard);
    expect([embedded, other.requests]).toEqual([chunks, []]);
    expect(heard.notices).toEqual([expect.stringContaining("another model")]);
  });
});
