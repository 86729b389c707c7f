import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { configSchema } from "@x/research/internal";
import { expect, test } from "vitest";
import * as z from "zod";
import { describeCommands } from "../src/commands/describe";
import { parseCommandLine } from "../src/commands/parse";
import { globalFlags } from "../src/commands/spec";

const commands = describeCommands();

/** A table with its columns aligned, as the formatter leaves it. */
function table(header, body) {
  const rows = [header, ...body].map((row) => row.map((cell) => cell.replaceAll("|", "\\|")));
  const widths = header.map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  const lines = rows.toSpliced(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  return lines.map((row) => `| ${row.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |`).join("\n");
}

const fieldTable = (fields) =>
  table(
    ["Argument", "Meaning"],
    fields.map((field) => [`\`${field.syntax}\``, field.description]),
  );

/** Compares the part of a page that follows its marker with what the schemas say. `vitest -u` rewrites it. */
async function expectGenerated(page, parts) {
  const marker = "<!-- The rest is generated from the schemas: npx vitest run --project cli reference -u -->";
  const path = `../../../docs/${page}`;
  const [written] = readFileSync(new URL(path, import.meta.url), "utf8").split(marker);
  await expect(`${written}${marker}\n\n${parts.join("\n\n")}\n`).toMatchFileSnapshot(path);
}

test("the page of commands is current", async () => {
  const index = commands.map(({ command, summary }) => [`[\`${command}\`](#${command.replace(" ", "-")})`, summary]);
  const sections = commands.flatMap(({ command, summary, positionals, flags, examples }) => [
    `### ${command}`,
    `${summary}.`,
    ...(positionals.length + flags.length > 0 ? [fieldTable([...positionals, ...flags])] : []),
    `\`\`\`sh\n${examples.map((example) => `cairn ${example}`).join("\n")}\n\`\`\``,
  ]);
  const parts = [
    "## Flags of every command",
    fieldTable(globalFlags),
    "## Commands",
    table(["Command", "Purpose"], index),
  ];
  await expectGenerated("commands.md", [...parts, ...sections]);
});

test("the page of settings is current", async () => {
  const blocks = Object.entries(z.toJSONSchema(configSchema).properties).filter(([, block]) => block.properties);
  const typeOf = (key) => key.enum?.map((value) => `\`${value}\``).join(", ") ?? key.type ?? "string or array";
  const sections = blocks.flatMap(([name, { properties }]) => [
    `### ${name}`,
    table(
      ["Key", "Value", "Meaning"],
      Object.entries(properties)
        .filter(([key]) => !/^(utility|synthesis)_/.test(key))
        .map(([key, schema]) => [`\`${key}\``, typeOf(schema), schema.description]),
    ),
  ]);
  await expectGenerated("configuration.md", ["## Every key", ...sections]);
});

test.each(commands.flatMap(({ key, examples }) => examples.map((example) => [example, key])))(
  "the example `cairn %s` parses",
  (example, key) => {
    const words = example.split(" > ")[0].match(/"[^"]*"|'[^']*'|\S+/g);
    const args = words.map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
    expect(parseCommandLine(args, commands, "0").spec.key).toBe(key);
  },
);

test("the bundle can require every library that it leaves outside, at the range that its owner asks for", () => {
  const require = createRequire(import.meta.url);
  const { dependencies, peerDependencies } = require("../package.json");
  const bundle = readFileSync(new URL("../dist/run.cjs", import.meta.url), "utf8");
  const required = [...bundle.matchAll(/\brequire\("([^"]+)"\)/g)].map(([, name]) => name);
  const { resolve } = createRequire(new URL("../dist/run.cjs", import.meta.url));
  for (const name of required.filter((name) => !(name in peerDependencies))) resolve(name);
  for (const owner of ["chunker", "graph", "search", "indexer", "providers", "research", "mcp"]) {
    const ranges = Object.entries(require(`@x/${owner}/package.json`).dependencies ?? {});
    expect(dependencies).toMatchObject(Object.fromEntries(ranges.filter(([name]) => name in dependencies)));
  }
});
