import { once } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { bin } from "../../cli/test/scratch";

export async function startHttp(repo, { args = [], env } = {}) {
  const child = repo.start(["mcp", "--http", "--port", "0", ...args], { env });
  const [line] = await once(child.stderr, "data");
  return new URL(/http:\S+/.exec(String(line))[0]);
}

/** The official client, on the built server. `modern` chooses the protocol's revision that has no sessions. */
export async function connect(
  repo,
  { http, modern, args = [], env, cwd = repo.root, roots, nodeArgs = [], headers, name = "test" } = {},
) {
  const transport = http
    ? new StreamableHTTPClientTransport(await startHttp(repo, { args, env }), { requestInit: { headers } })
    : new StdioClientTransport({
        command: process.execPath,
        args: [...nodeArgs, bin, "mcp", ...args],
        cwd,
        env: { ...repo.env, ...env },
        stderr: "ignore",
      });
  const client = new Client(
    { name, version: "1" },
    {
      capabilities: roots ? { roots: {} } : {},
      versionNegotiation: { mode: modern ? { pin: "2026-07-28" } : "legacy" },
    },
  );
  if (roots) client.setRequestHandler("roots/list", () => ({ roots }));
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, input = {}, options = undefined) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, options);
    return `${isError ? "ERROR " : ""}${content[0].text}`;
  };
  /** Repeats a call while the first index is being built, as its answer asks. */
  const ask = async (name, input) => {
    const text = await call(name, input);
    return text.startsWith("No results yet") ? ask(name, input) : text;
  };
  return { client, call, ask };
}
