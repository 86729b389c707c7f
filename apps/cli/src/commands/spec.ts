/** A flag or positional argument, as plain data. */
export interface FieldSpec {
  /** The field of the operation's input. */
  name: string;
  /** As help shows it: `--path <PATH>`, `--no-llm`, `<query>`. */
  syntax: string;
  description: string;
  type: "text" | "number" | "switch" | "list";
  /** The value of a flag that is given without one. */
  preset?: string;
}

/** All that parsing and help need to know about an operation. The build computes these, so help loads no schema. */
export interface CommandSpec {
  /** The operation's key in its list. */
  key: string;
  command: string;
  summary: string;
  group: string;
  examples: readonly string[];
  positionals: FieldSpec[];
  flags: FieldSpec[];
}

/** The flags that every command takes. */
export const globalFlags = [
  {
    name: "root",
    syntax: "-C, --root <DIR>",
    type: "text",
    description: "The root. By default, the enclosing repository",
  },
  { name: "json", syntax: "--json", type: "switch", description: "Print JSON" },
  { name: "quiet", syntax: "-q, --quiet", type: "switch", description: "Show no progress or notices" },
  {
    name: "set",
    syntax: "--set <KEY=VALUE>",
    type: "list",
    description: "Override a setting, as in llm.provider=ollama",
  },
  { name: "database", syntax: "--database <URL>", type: "text", description: "Keep the index in PostgreSQL" },
  {
    name: "repository",
    syntax: "--repository <NAME>",
    type: "text",
    description: "The repository's name in that database",
  },
] as const satisfies FieldSpec[];

export interface GlobalFlags {
  root?: string;
  json?: boolean;
  quiet?: boolean;
  set?: string[];
  database?: string;
  repository?: string;
}

/** A parsed command line. */
export interface Invocation {
  spec: CommandSpec;
  input: Record<string, unknown>;
  flags: GlobalFlags;
  /** Every command, for advice that names another one. */
  commands: readonly CommandSpec[];
}
