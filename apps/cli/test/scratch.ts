import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const bin = fileURLToPath(new URL("../bin/cairn.js", import.meta.url));

export const shop = {
  "src/refund.py":
    'from src.tax import vat\n\n\ndef issue_refund(order):\n    """Pays a refund back, with tax."""\n    return order.total + vat(order)\n',
  "src/tax.py": 'def vat(order):\n    """The tax on an order."""\n    return order.total * 0.2\n',
};

export const manyFiles = (count, source = (n) => `def f${n}():\n    return ${n}\n`) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`m${n % 50}/f${n}.py`, source(n)]));

/** A project and a home folder of their own, removed after the test, and the built command to run in them. */
export function scratch(files = shop) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "cairn app ")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const [root, home] = [join(folder, "repo"), join(folder, "home")];
  for (const path of [root, home]) mkdirSync(path);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: join(home, "config"),
    HF_HUB_OFFLINE: "1",
    CAIRN_EMBEDDING_PROVIDER: "none",
    CAIRN_LANGUAGE_SERVERS_ENABLED: "false",
  };
  const write = (entries) => {
    for (const [path, content] of Object.entries(entries)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
    }
  };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.test", ...args], {
      cwd: root,
      env,
    }).toString();
  const start = (args, options = {}) => {
    const child = spawn(process.execPath, [bin, ...args], { cwd: root, ...options, env: { ...env, ...options.env } });
    onTestFinished(() => void child.kill("SIGKILL"));
    return child;
  };
  const run = async (args, options) => {
    const child = start(args, options);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, stderr };
  };
  write(files);
  return {
    ...{ folder, root, home, env, write, git, start, run },
    read: (path) => readFileSync(join(root, path), "utf8"),
    json: async (...args) => JSON.parse((await run(["--json", ...args])).stdout),
    commit() {
      git("init", "-q");
      git("add", "-A");
      git("commit", "-qm", "snapshot");
    },
  };
}

/** A stand-in for a model's service on a free local port. It records each request, and answers once released. */
export async function standInService({ held = false } = {}) {
  const requests = [];
  const gate = new EventTarget();
  const released = held && once(gate, "open");
  const server = createServer(async (request, response) => {
    const record = { url: request.url, authorization: request.headers.authorization, closed: false };
    response.on("close", () => Object.assign(record, { closed: true }));
    if (request.method !== "POST") return response.writeHead(404).end();
    requests.push(record);
    await released;
    response.writeHead(400, { "content-type": "application/json" }).end('{"error":{"message":"stand-in says no"}}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    release: () => gate.dispatchEvent(new Event("open")),
  };
}
