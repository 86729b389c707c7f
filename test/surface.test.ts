// Whatever is in test/surface/ has to keep working in every later release. `npm run update:surface` rewrites it;
// in its diff, a line that is added is a new promise, and one that is removed or changed may be a broken one.
import { configSchema } from "@x/research/internal";
import { expect, test } from "vitest";
import * as z from "zod";
import { describeCommands } from "../apps/cli/src/commands/describe";
import { globalFlags } from "../apps/cli/src/commands/spec";
import { scratch } from "../apps/cli/test/scratch";
import { connect } from "../apps/mcp/test/connect";
import { published } from "../scripts/checkout.mjs";
import { describeExports } from "./support/signatures";

const expectRecorded = (name, lines) => expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(`surface/${name}.txt`);

function typeOf(schema) {
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.enum ?? schema.const) return (schema.enum ?? [schema.const]).toSorted().join(" | ");
  return schema.type === "array" ? `(${typeOf(schema.items ?? {})})[]` : String(schema.type ?? "any");
}

/** One line for each key of a JSON Schema, however deep. */
function keysOf(schema, prefix) {
  const children = { ...schema.properties };
  if (typeof schema.additionalProperties === "object") children["*"] = schema.additionalProperties;
  return Object.entries(children).flatMap(([name, child]) => [
    `${prefix}${name}${schema.required?.includes(name) ? "" : "?"}: ${typeOf(child)}`,
    ...keysOf(child.items ?? child, `${prefix}${name}.`),
  ]);
}

test("exports, with their arguments and results", async () => {
  await expectRecorded("exports", [describeExports(published)]);
});

test("commands and flags", async () => {
  const lines = describeCommands().flatMap(({ command, positionals, flags }) => [
    ["cairn", command, ...positionals.map(({ syntax }) => syntax)].join(" "),
    ...flags.map(({ syntax }) => `cairn ${command} ${syntax}`),
  ]);
  await expectRecorded("commands", [...globalFlags.map(({ syntax }) => `cairn ${syntax}`), ...lines].sort());
});

test("MCP tools", async () => {
  const { client } = await connect(scratch());
  const { tools } = await client.listTools();
  const lines = tools.flatMap(({ name, inputSchema }) => [name, ...keysOf(inputSchema, `${name} `)]);
  await expectRecorded("mcp-tools", lines.sort());
});

test("settings", async () => {
  await expectRecorded("settings", keysOf(z.toJSONSchema(configSchema, { io: "input" }), "").sort());
});
