// Derives each command's flags and help from its operation's schema. This runs at build time and in tests only.
import { serveCommand } from "@x/mcp";
import { type Command, commands } from "@x/research";
import * as z from "zod";
import { setupCommand } from "../setup/command";
import type { CommandSpec, FieldSpec } from "./spec";

const GROUPS: Command["group"][] = ["Ask", "Navigate", "Remember", "Maintain"];

type Property = z.core.JSONSchema.JSONSchema & { flag?: string; value?: string; preset?: string };

const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function typeOf({ type }: Property): FieldSpec["type"] {
  if (type === "integer" || type === "number") return "number";
  return type === "boolean" ? "switch" : type === "array" ? "list" : "text";
}

function describeValue(property: Property): string {
  const { description = "", default: fallback, items } = property;
  const choices = property.enum ?? (typeof items === "object" && "enum" in items ? items.enum : undefined);
  const hasDefault = typeof fallback === "string" || typeof fallback === "number";
  const notes = [choices?.join(", "), hasDefault && `default ${fallback}`].filter(Boolean);
  return notes.length > 0 ? `${description} (${notes.join("; ")})` : description;
}

function describeFlag(name: string, property: Property): FieldSpec {
  const type = typeOf(property);
  const flag = property.flag ?? kebab(name);
  const value = property.value ?? (type === "number" ? "N" : flag.toUpperCase());
  const { preset } = property;
  const description = describeValue(property);
  if (type === "switch" && property.default === true) {
    // The schema says what the field does when it is on, and this flag turns it off.
    const negated = `Do not ${description.charAt(0).toLowerCase()}${description.slice(1)}`;
    return { name, syntax: `--no-${flag}`, type, description: negated };
  }
  const syntax = type === "switch" ? `--${flag}` : `--${flag} ${preset ? `[${value}]` : `<${value}>`}`;
  return { name, syntax, type, preset, description };
}

function describePositional(name: string, property: Property, required: boolean): FieldSpec {
  const type = typeOf(property);
  // A question needs no quotes. A pattern does, or a folder typed after it would silently become part of it.
  const label = kebab(name) + (type === "list" || name === "question" ? "..." : "");
  return { name, type, syntax: required ? `<${label}>` : `[${label}]`, description: describeValue(property) };
}

function describeCommand(key: string, operation: Command): CommandSpec {
  const { command, summary, group, examples, positionals = [] } = operation;
  const schema = z.toJSONSchema(operation.input, { io: "input" });
  const properties = (schema.properties ?? {}) as Record<string, Property>;
  const isRequired = (name: string) => schema.required?.includes(name) ?? false;
  return {
    ...{ key, command, summary, group, examples },
    positionals: positionals.map((name) => describePositional(name, properties[name] ?? {}, isRequired(name))),
    flags: Object.entries(properties)
      .filter(([name]) => !positionals.includes(name))
      .map(([name, property]) => describeFlag(name, property)),
  };
}

/** Every command, in the order of help. */
export function describeCommands(): CommandSpec[] {
  const all = { ...commands, setup: setupCommand, mcp: serveCommand };
  const specs = Object.entries(all).map(([key, operation]) => describeCommand(key, operation));
  return GROUPS.flatMap((group) => specs.filter((spec) => spec.group === group));
}
