import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test, vi } from "vitest";
import { setup } from "../src/setup/setup";
import { bin, scratch } from "./scratch";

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

const launch = { command: expect.any(String), args: expect.arrayContaining(["mcp"]) };
const local = { type: "local", command: expect.arrayContaining(["mcp"]) };

test.each([
  ["gemini", ".gemini/settings.json", {}, { mcpServers: { cairn: launch } }],
  ["zed", ".zed/settings.json", { tab_size: 2 }, { tab_size: 2, context_servers: { cairn: launch } }],
  ["opencode", "opencode.json", {}, { mcp: { cairn: local } }],
  ["opencode", "opencode.jsonc", { mcp: { servers: {} } }, { mcp: { servers: { cairn: local } } }],
])("%s gets its own form of entry in %s", (client, file, before, after) => {
  const repo = scratch({ [file]: `\ufeff${JSON.stringify(before)}` });
  setup({ client, write: true }, repo);
  expect(repo.read(file)[0]).toBe("\ufeff");
  expect(parse(repo.read(file).slice(1))).toMatchObject(after);
  expect(setup({ client, write: true }, repo).result.state).toBe("present");
});

test("Windsurf's one file is in the home folder, so its entry names the root", () => {
  const repo = scratch();
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, repo.home);
  onTestFinished(() => vi.unstubAllEnvs());
  setup({ client: "windsurf", write: true }, repo);
  const { args } = parse(readFileSync(join(repo.home, ".codeium/windsurf/mcp_config.json"), "utf8")).mcpServers.cairn;
  expect(args.slice(-3)).toEqual(["-C", repo.root, "mcp"]);
});

const instruct = (repo, instructions, client = "codex") => setup({ client, instructions }, repo).result.instructions;

test.each([
  ["LF", "# Café\n", "utf8"],
  ["CRLF and a BOM", "\ufeff# Café\r\n\r\nRules.\r\n", "utf8"],
  ["UTF-16", "\ufeff# Café\r\n", "utf16le"],
  ["an old code page and mixed line ends", "# Café\r\nRules.\n\n", "latin1"],
])("a file with %s gains the block once, and is the same again without it", (_, text, encoding) => {
  const repo = scratch();
  const path = join(repo.root, "AGENTS.md");
  writeFileSync(path, text, encoding);
  expect([instruct(repo, "add").state, instruct(repo, "add").state]).toEqual(["written", "present"]);
  const eol = /\r?\n/.exec(text)[0];
  expect(readFileSync(path, encoding).startsWith(`${text}${eol}<!-- cairn:start -->${eol}`)).toBe(true);
  expect([instruct(repo, "remove").state, instruct(repo, "remove").state]).toEqual(["removed", "absent"]);
  expect(readFileSync(path)).toEqual(Buffer.from(text, encoding));
});

test("an old block is replaced where it stands, and half of one is left for a person", () => {
  const repo = scratch({ "AGENTS.md": "Before.\n<!-- cairn:start -->\nOld.\n<!-- cairn:end -->\nAfter." });
  instruct(repo, "add");
  expect(repo.read("AGENTS.md")).toMatch(
    /^Before\.\n<!-- cairn:start -->\n## [^<]*read_code[^<]*<!-- cairn:end -->\nAfter\.$/,
  );
  repo.write({ "AGENTS.md": "<!-- cairn:start -->\nMine." });
  expect(() => instruct(repo, "remove")).toThrow(/without the other/);
  expect(repo.read("AGENTS.md")).toBe("<!-- cairn:start -->\nMine.");
});

test("Zed reads only the first of its files, so no new one is put in front of the user's", () => {
  expect(instruct(scratch({ "CLAUDE.md": "Mine.\n", ".clinerules/a.md": "" }), "add", "zed").file).toBe("CLAUDE.md");
  expect(instruct(scratch({ ".rules": "Mine.\n", "AGENTS.md": "" }), "add", "zed").file).toBe(".rules");
});

test("the block goes to the file that the agent reads, and never through a link that leaves the repository", () => {
  const repo = scratch({ "CLAUDE.md": "@AGENTS.md\n" });
  expect(instruct(repo, "add", "claude").file).toBe("AGENTS.md");
  instruct(repo, "remove", "claude");
  expect(existsSync(join(repo.root, "AGENTS.md"))).toBe(false);
  writeFileSync(join(repo.home, "mine.md"), "");
  symlinkSync(join(repo.home, "mine.md"), join(repo.root, "GEMINI.md"));
  expect(() => instruct(repo, "add", "gemini")).toThrow(/outside the repository/);
});
