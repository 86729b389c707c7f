import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { bin, scratch } from "../../cli/test/scratch";

test("setup only shows the settings unless asked, and points out a competing agent", async () => {
  const repo = scratch({ ".claude/agents/code-expert.md": "" });
  const { stdout, stderr } = await repo.run(["setup", "claude"]);
  expect(JSON.parse(stdout.slice(stdout.indexOf("{"))).mcpServers.cairn.args).toEqual([bin, "mcp"]);
  expect(stderr).toContain("code-expert.md");
  expect(existsSync(join(repo.root, ".mcp.json"))).toBe(false);
});

test("a merge keeps other servers, comments and line ends, and a second one changes nothing", async () => {
  const file = ".vscode/mcp.json";
  const repo = scratch({
    [file]: '{\r\n\t// ours\r\n\t"servers": {\r\n\t\t"other": { "command": "x" },\r\n\t},\r\n}\r\n',
  });
  await repo.run(["setup", "vscode", "--write"]);
  const merged = repo.read(file);
  expect(parse(merged).servers).toMatchObject({ other: { command: "x" }, cairn: { type: "stdio" } });
  expect(merged).toContain("\t// ours\r\n");
  expect(await repo.json("setup", "vscode", "--write")).toMatchObject({ state: "present" });
  expect(repo.read(file)).toBe(merged);
});

test("Codex's file gains a table, which forwards every setting's variable, proxies, the hub and Codex's home", async () => {
  const before = '# ours\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"\n';
  const repo = scratch({ ".codex/config.toml": before });
  await repo.run(["setup", "codex", "--write"]);
  const merged = repo.read(".codex/config.toml");
  expect(merged.startsWith(before)).toBe(true);
  const needed = `CAIRN_CONFIG CAIRN_DATABASE_URL CAIRN_LLM_SYNTHESIS_BASE_URL CAIRN_INDEXING_EXCLUDE CAIRN_RERANK_API_KEY
    HTTPS_PROXY no_proxy NODE_EXTRA_CA_CERTS HF_HOME HF_ENDPOINT XDG_CACHE_HOME CODEX_HOME ANTHROPIC_BASE_URL`;
  expect(parseToml(merged).mcp_servers.cairn.env_vars).toEqual(expect.arrayContaining(needed.split(/\s+/)));
});

test("a file that does not parse is left alone", async () => {
  const repo = scratch({ ".cursor/mcp.json": '{ "mcpServers": ' });
  expect((await repo.run(["setup", "cursor", "--write"])).status).toBe(2);
  expect(repo.read(".cursor/mcp.json")).toBe('{ "mcpServers": ');
});
