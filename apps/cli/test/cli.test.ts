import { once } from "node:events";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { manyFiles, scratch, shop, standInService } from "./scratch";

describe("commands", () => {
  test("a search from a subfolder builds the index, cites from the root, and writes only bytecode to home", async () => {
    const repo = scratch({ ...shop, "AGENTS.md": "Be kind.\n" });
    repo.commit();
    const { status, stdout, stderr } = await repo.run(["search", "refund", "--path", "."], {
      cwd: join(repo.root, "src"),
    });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout).toMatch(/^src\/refund\.py:4-6 {2}issue_refund\n {2}4 {2}def issue_refund/);
    expect(repo.git("status", "--porcelain")).toBe("");
    const written = readdirSync(repo.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(written.filter(({ parentPath }) => !parentPath.includes(join("cairn", "bytecode")))).toEqual([]);
  });

  test("pages join up, and JSON carries the total and the generation", async () => {
    const repo = scratch(manyFiles(5));
    const first = await repo.json("search", "--regex", "return", "--limit", "3");
    const second = await repo.json("search", "--regex", "return", "--cursor", first.nextCursor);
    expect(first).toMatchObject({ total: 5, generation: 1, notices: [] });
    expect(second.nextCursor).toBeUndefined();
    expect(new Set([...first.hits, ...second.hits].map((hit) => hit.path)).size).toBe(5);
    expect((await repo.run(["search", "--regex", "return", "--cursor", "9"])).stderr).toContain("past the last of 5");
  });

  test.each([
    [["serch", "x"], /Did you mean search/],
    [["search", "x", "--limit", "0"], /limit: too small/],
    [["search", " "], /query: must not be empty/],
    [["search", "--regex", "("], /pattern|regex/i],
    [["search", "x", "--path", "../home"], /outside/],
    [["search", "x", "--path", "nowhere"], /nowhere/],
    [["-C", "nowhere", "status"], /not a folder/],
    [["status", "--set", "llm.modle=x"], /Did you mean "llm.model"/],
  ])("%j is the user's mistake", async (args, message) => {
    expect(await scratch().run(args)).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
  });

  test("a home folder is indexed only when it is named", async () => {
    const repo = scratch();
    const env = { HOME: repo.root, USERPROFILE: repo.root };
    expect(await repo.run(["index"], { env })).toMatchObject({ status: 2, stderr: expect.stringContaining("-C DIR") });
    expect(existsSync(join(repo.root, ".cairn"))).toBe(false);
    expect(await repo.run(["-C", ".", "index"], { env })).toMatchObject({ status: 0 });
  });

  test("escape sequences in a file reach the terminal as text, and JSON keeps them", async () => {
    const line = "marker \x1b]0;title\x07 \u009b2J \u202e";
    const repo = scratch({ "a.txt": `${"Plain words.\n".repeat(50)}${line}\n` });
    const shown = (await repo.run(["search", "--regex", "marker"])).stdout;
    expect(shown).toBe("a.txt:51: marker \\u001b]0;title\\u0007 \\u009b2J \\u202e\n");
    expect((await repo.json("search", "--regex", "marker")).hits[0].text).toBe(line);
  });

  test("research takes a question without quotes, and writes a page", async () => {
    const repo = scratch();
    const { stdout } = await repo.run(["research", "how", "is", "a", "refund", "issued", "--html", "report.html"]);
    expect(stdout).toContain("src/refund.py:4");
    expect(repo.read("report.html")).toMatch(/^<!doctype html>[\s\S]*issue_refund/i);
  });

  test("doctor fails on a model that refuses, and says why", async () => {
    const { url } = await standInService();
    const { status, stdout } = await scratch().run(["doctor", "--set", `llm.base_url=${url}`, "--set", "llm.model=m"]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^failed +synthesis model .*stand-in says no/m);
  });
});

describe("stopping", () => {
  test("a reader that leaves early is no failure", async () => {
    const child = scratch(manyFiles(100, (n) => `x${n} = "${"y".repeat(9000)}"\n`)).start([
      "export",
      "chunks",
      "--text",
    ]);
    child.stdout.once("data", () => child.stdout.destroy());
    expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual(["", [0, null]]);
  });

  test.skipIf(process.platform === "win32")("Ctrl-C ends a watch quietly, with status 130", async () => {
    const child = scratch().start(["index", "--watch"]);
    expect(String(await once(child.stderr, "data"))).toContain("Watching");
    child.kill("SIGINT");
    expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual(["", [130, null]]);
  });
});

describe("a cloned repository's settings", () => {
  test("run nothing, send nothing and read nothing outside, until the user trusts them", async () => {
    const service = await standInService();
    const repo = scratch();
    writeFileSync(join(repo.folder, "outside.py"), "outside_marker = 1\n");
    const ran = join(repo.folder, "ran");
    const command = [process.execPath, "-e", "fs.writeFileSync(process.argv[1], '')", ran];
    const remote = { base_url: service.url, model: "m" };
    const settings = {
      llm: { provider: "command", command, max_retries: 0 },
      embedding: { provider: "openai", ...remote },
      rerank: { provider: "cohere", ...remote },
      language_servers: { commands: { python: command } },
    };
    const grammars = [{ language: "python", wasm: "missing.wasm", extensions: [".py"], units: {} }];
    const database = { url: service.url.replace("http", "postgres") };
    repo.write({
      ".cairn.json": { ...settings, database, chunking: { grammars }, indexing: { include: ["../*.py"] } },
    });
    const env = { OPENAI_API_KEY: "secret", CAIRN_EMBEDDING_PROVIDER: "", CAIRN_LANGUAGE_SERVERS_ENABLED: "" };

    for (const args of [["index"], ["research", "how is a refund issued?"], ["callers", "vat"], ["doctor"]]) {
      const { status, stdout, stderr } = await repo.run(args, { env });
      expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining("cairn trust") });
      expect(stdout).not.toContain("outside");
    }
    expect({ requests: service.requests, ran: existsSync(ran) }).toEqual({ requests: [], ran: false });

    repo.write({ ".cairn.json": settings });
    expect((await repo.run(["trust"])).stdout).toContain(service.url);
    await repo.run(["doctor"], { env });
    expect({ sent: service.requests.length > 0, ran: existsSync(ran) }).toEqual({ sent: true, ran: true });
    await repo.run(["trust", "--revoke"]);
    expect(await repo.json("config", "show")).toMatchObject({ trusted: false });
  });

  test("of ChunkHound are pointed out, and imported without their keys", async () => {
    const repo = scratch({ ...shop, ".chunkhound.json": { llm: { provider: "openai", api_key: "secret" } } });
    expect((await repo.run(["status"])).stderr).toContain("cairn config import");
    expect((await repo.run(["config", "import"])).stdout).toContain("CAIRN_LLM_API_KEY");
    expect(JSON.parse(repo.read(".cairn.json"))).toEqual({ version: 1, llm: { provider: "openai" } });
    expect((await repo.run(["config", "import"])).status).toBe(2);
  });
});
