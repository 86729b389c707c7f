import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, it, onTestFinished, vi } from "vitest";
import { contents, modules, scratch } from "../../packages/indexer/test/scratch";
import { asRole, describeWithBinaries, query, startCluster } from "./support";

const executable = fileURLToPath(new URL("../../apps/cli/bin/cairn.js", import.meta.url));
const password = "correct-horse-battery";
const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 10 });

/** Starts the command line, by default in an empty folder. */
function cairn(url, args, { root = scratch().root, env = {} } = {}) {
  const home = scratch().root;
  const child = spawn(process.execPath, [executable, "-C", root, "--database", url, "--repository", "shop", ...args], {
    env: { PATH: process.env.PATH, HOME: home, XDG_CONFIG_HOME: home, CAIRN_EMBEDDING_PROVIDER: "none", ...env },
  });
  const started = { child, output: "", exited: once(child, "close") };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (started.output += text));
  onTestFinished(() => void child.kill("SIGKILL"));
  return started;
}

const printed = (started, pattern) =>
  eventually(() => pattern.exec(started.output)?.[0] ?? expect.fail(started.output));

async function queryServer(url) {
  const server = cairn(asRole(url, "reader", password), ["mcp", "--http", "--port", "0"]);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(await printed(server, /http:\S+mcp/))));
  onTestFinished(() => client.close());
  async function ask() {
    const input = { query: 'before\\("', mode: "regex", limit: 1 };
    const [{ text }] = (await client.callTool({ name: "search", arguments: input })).content;
    const [word, total, commit] = [/before\("(\w+)/, /Total: (\d+)/, /commit (\w+)/].map(
      (part) => part.exec(text)?.[1],
    );
    return word ? `${total} × ${word} at ${commit}` : text;
  }
  return { server, ask };
}

/** Stops workers at random moments until one is caught holding a job, and kills that one. */
async function killOneMidJob(url, workers) {
  const holders = `select distinct worker from cairnjobs.payloads where output is null and worker like 'cairn-worker%'`;
  await eventually(async () => {
    for (const { child } of workers) child.kill("SIGSTOP");
    await setTimeout(50);
    const held = (await query(url, holders)).map(({ worker }) => worker);
    const victim = workers.find(({ output }) => held.some((name) => output.includes(name.split(" ").at(-1))));
    for (const worker of workers) worker.child.kill(worker === victim ? "SIGKILL" : "SIGCONT");
    expect(victim).toBeDefined();
  });
}

describeWithBinaries("three workers and two query servers", () => {
  it("lose nothing to a killed worker or a crashed database", { timeout: 300_000 }, async () => {
    const primary = await startCluster();
    await query(primary.url, "create role reader login in role pg_read_all_data");
    const replica = await startCluster(primary);
    const url = asRole(primary.url, "cairn", password);
    const folder = scratch();
    const generations = [];
    const publish = (count, word) => {
      folder.write(modules(count, word));
      folder.commit();
      generations.push(`${count} × ${word} at ${folder.git("rev-parse", "HEAD").slice(0, 12)}`);
      return cairn(url, ["index"], folder);
    };
    const first = publish(50, "first");
    expect(await first.exited, first.output).toEqual([0, null]);

    const workers = [1, 2, 3].map(() => cairn(url, ["worker"]));
    const readers = [await queryServer(primary.url), await queryServer(replica.url)];
    for (const worker of workers) await printed(worker, /waiting for parsing/i);
    for (const { ask } of readers) await eventually(async () => expect(await ask()).toBe(generations[0]));
    const seen = new Set();
    let reading = true;
    const stopReading = () => {
      reading = false;
    };
    onTestFinished(stopReading);
    const polling = readers.map(async ({ ask }) => {
      for (; reading; await setTimeout(200)) seen.add(await ask().catch(String));
    });
    async function expectPublished(indexing) {
      expect(await indexing.exited, indexing.output).toEqual([0, null]);
      for (const { ask } of readers) await eventually(async () => expect(await ask()).toBe(generations.at(-1)));
    }

    const second = publish(800, "second");
    await killOneMidJob(url, workers);
    await expectPublished(second);

    const third = publish(900, "third");
    // The writer is paused while we look, so that it cannot publish between our look and the crash.
    await eventually(async () => {
      third.child.kill("SIGSTOP");
      const staged = await query(url, "select from cairn_shop.index_files where added = 3 limit 1");
      if (staged.length === 0) third.child.kill("SIGCONT");
      expect(staged).toHaveLength(1);
    });
    await primary.crash();
    await primary.start();
    third.child.kill("SIGCONT");
    await expectPublished(third);
    expect(third.output).toContain("starts again");
    stopReading();
    await Promise.all(polling);

    // A query that straddles both the crash and the next generation is told to ask again.
    expect([...seen].filter((answer) => !generations.includes(answer) && !answer.includes("Ask again"))).toEqual([]);
    const shared = await scratch().open({ database: { url, repository: "shop", readOnly: true } });
    expect(await contents(shared)).toEqual(await contents(await folder.open()));
    expect(workers.filter(({ child }) => child.exitCode === null && child.signalCode === null)).toHaveLength(2);
    const everyone = [first, second, third, ...workers, ...readers.map(({ server }) => server)];
    expect(everyone.map(({ output }) => output).join()).not.toContain(password);
  });
});
