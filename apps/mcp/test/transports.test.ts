import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { bin, manyFiles, scratch } from "../../cli/test/scratch";
import { connect, startHttp } from "./connect";

const message = (id, method, params) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
const initialize = message(1, "initialize", {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "test", version: "1" },
});

describe("stdio", () => {
  test("the server leaves when stdin closes in the middle of indexing", async () => {
    const child = scratch(manyFiles(800)).start(["-C", ".", "mcp"]);
    child.stdin.write(initialize);
    await once(child.stdout, "data");
    child.stdin.end();
    expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual(["", [0, null]]);
  });

  test.skipIf(process.platform === "win32")("the server leaves when only its wrapper is ended", async () => {
    const { root, env } = scratch();
    // `cat` holds the server's stdin open, whatever becomes of the shell.
    const holder = spawn("cat");
    onTestFinished(() => void holder.kill());
    const script = '"$0" "$1" mcp; true';
    const wrapper = spawn("sh", ["-c", script, process.execPath, bin], {
      cwd: root,
      env,
      stdio: [holder.stdout, "pipe", "ignore"],
    });
    holder.stdin.write(initialize);
    await once(wrapper.stdout, "data");
    wrapper.kill("SIGKILL");
    expect(await text(wrapper.stdout)).toBe("");
  });

  test("what a host's embedder logs does not reach stdout", async () => {
    const { root, env } = scratch();
    const host = `
      import { startServer } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
      const limits = { inputsPerBatch: 8, tokensPerBatch: 9999, tokensPerInput: 999, concurrency: 1 };
      const embed = async (texts) => (console.log("noise"), texts.map((text) => Float32Array.of(1, text.length)));
      await startServer({ embedder: { id: "noisy", local: true, limits, embed } });`;
    const child = spawn(process.execPath, ["--input-type=module", "-e", host], { cwd: root, env });
    onTestFinished(() => void child.kill());
    child.stdin.write(initialize + message(2, "tools/call", { name: "search", arguments: { query: "refund" } }));
    const logged = text(child.stderr);
    for await (const line of createInterface({ input: child.stdout })) {
      expect(JSON.parse(line).jsonrpc).toBe("2.0");
      if (JSON.parse(line).id === 2) child.stdin.end();
    }
    expect(await logged).toContain("noise");
  });
});

describe("HTTP", () => {
  const post = (url, headers = {}, body = initialize, method = "POST") =>
    new Promise((resolve, reject) => {
      const all = { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers };
      request(url, { method, headers: all }, (response) => resolve(response.resume().statusCode))
        .on("error", reject)
        .end(body);
    });

  test("a foreign or malformed Host, a foreign Origin, TRACE, a large body and a flood are refused", async () => {
    const url = await startHttp(scratch());
    expect(url.hostname).toBe("127.0.0.1");
    expect(await post(url, { origin: "http://localhost:3000" })).toBe(200);
    expect(await post(url, { host: "rebound.example.test" })).toBe(403);
    expect(await post(url, { host: "a@localhost" })).toBe(403);
    expect(await post(url, {}, "", "TRACE")).toBe(405);
    expect(await post(url, { origin: "https://page.example.test" })).toBe(403);
    expect(await post(url, {}, " ".repeat(300_000))).toBe(413);
    expect(await post(url, {}, "{")).toBe(400);
    const burst = () => Promise.all(Array.from({ length: 100 }, () => post(new URL("/other", url), {}, "")));
    await expect.poll(burst, { interval: 1, timeout: 60_000 }).toContain(429);
  });

  test("an address beyond loopback is refused without a token", async () => {
    const { status, stderr } = await scratch().run(["mcp", "--http", "--host", "0.0.0.0", "--port", "0"]);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("CAIRN_MCP_TOKEN") });
  });

  test("a token, once set, is required", async () => {
    const repo = scratch();
    const env = { CAIRN_MCP_TOKEN: "sixteen-or-more-characters" };
    const url = await startHttp(repo, { env });
    expect([await post(url), await post(url, { authorization: "Bearer wrong" })]).toEqual([401, 401]);
    const { ask } = await connect(repo, {
      http: true,
      env,
      headers: { authorization: `Bearer ${env.CAIRN_MCP_TOKEN}` },
    });
    expect(await ask("status")).toContain("2 files");
  });
});
