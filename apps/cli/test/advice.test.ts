import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";
import { describeCommands } from "../src/commands/describe";
import { globalFlags } from "../src/commands/spec";
import { commandLineWording } from "../src/commands/wording";

const commands = describeCommands();

test.each([
  ["path", { option: "maxNodes" }, "To go on, raise --max-nodes."],
  ["callers", { option: "gaps", value: 12 }, "To go on, add --gaps 12."],
  ["callers", { option: "servers", value: false }, "To go on, add --no-servers."],
  ["verify", { option: "fix", value: false }, "To go on, leave out --fix."],
  ["status", { option: "root" }, "To go on, add -C DIR."],
  ["search", { operation: "doctor" }, "To go on, run `cairn doctor`."],
  ["search", { operation: "index", option: "force", value: true }, "To go on, run `cairn index --force`."],
  ["callers", { operation: "outline", value: "it's $x.py" }, "To go on, run `cairn outline 'it'\\''s $x.py'`."],
  ["explain", { option: "gapOffset" }, undefined],
])("during %s, the advice %j is worded as %s", (name, advice, sentence) => {
  const running = commands.find(({ command }) => command === name);
  expect(commandLineWording(commands, running)({ purpose: "go on", ...advice })).toBe(sentence);
});

test("the help of a flag that turns something off says so", () => {
  const negative = commands.flatMap(({ flags }) => flags).filter(({ syntax }) => syntax.startsWith("--no-"));
  expect(negative.map(({ syntax }) => syntax)).toContain("--no-llm");
  for (const { description } of negative) expect(description).toMatch(/^Do not (?!skip)/);
});

/** The strings of a source file, without an operation's examples and the argument lists of other programs. */
function stringsOf(source) {
  const found = [];
  const visit = (node, parent) => {
    if (ts.isPropertyAssignment(node) && node.name.text === "examples") return;
    const isArgument = parent && ts.isArrayLiteralExpression(parent) && /^\S+$/.test(node.text);
    if ((ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) && !isArgument) found.push(node.text);
    ts.forEachChild(node, (child) => visit(child, node));
  };
  visit(ts.createSourceFile("source.ts", source, ts.ScriptTarget.Latest));
  return found;
}

test("no library names a flag or a command, since only an app knows how its user takes a step", () => {
  const fields = [...globalFlags, ...commands.flatMap(({ flags }) => flags)];
  const flags = fields.flatMap(({ syntax }) => syntax.match(/-[\w-]+/g));
  const verbs = commands.map(({ command }) => command);
  // A CSS variable, as in `--text: black` or `var(--text)`, is no flag.
  const named = new RegExp(`(?<![\\w-]|var\\()(${flags.join("|")})(?![\\w:-])|\\bcairn (${verbs.join("|")})\\b`);
  const offences = (source) => (named.test(source) ? stringsOf(source).filter((text) => named.test(text)) : []);
  expect(offences('fail("Raise --max-nodes."); fail("Run cairn doctor."); git(["--quiet"]);')).toHaveLength(2);

  const packages = fileURLToPath(new URL("../../../packages", import.meta.url));
  const files = readdirSync(packages).flatMap((name) =>
    readdirSync(join(packages, name, "src"), { recursive: true })
      .filter((file) => file.endsWith(".ts"))
      .map((file) => join(name, "src", file)),
  );
  expect(files.length).toBeGreaterThan(100);
  // This file does for the agents' tools what an app does: it words each step for the one who has to take it.
  const wording = join("research", "src", "app", "tools", "wording.ts");
  const found = files
    .filter((file) => file !== wording)
    .flatMap((file) => offences(readFileSync(join(packages, file), "utf8")).map((text) => `${file}: ${text}`));
  expect(found).toEqual([]);
});
