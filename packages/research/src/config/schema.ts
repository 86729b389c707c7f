import { embeddingProviders, rerankProviders, textModelProviders } from "@x/providers";
import * as z from "zod";

export const CONFIG_VERSION = 1;
const MAX_FILE_BYTES = 64 * 2 ** 20;

const text = (description: string) => z.string().optional().describe(description);
const count = (description: string) => z.int().positive().optional().describe(description);
const seconds = (description: string) => z.number().positive().optional().describe(description);
const texts = (description: string) => z.array(z.string().min(1)).optional().describe(description);

const service = {
  model: text("The model's name at the provider"),
  api_key: text("The key. By default, the vendor's usual environment variable"),
  base_url: z
    .url({ protocol: /^https?$/, error: "expected an http:// or https:// address" })
    .optional()
    .describe("The service's address"),
  timeout: seconds("Seconds allowed for one request"),
};

const model = {
  // `gemini` is ChunkHound's name for `google`.
  provider: z
    .enum([...textModelProviders, "gemini"])
    .optional()
    .describe("The back end. With none, reports are written without a model"),
  ...service,
  command: z
    .union([z.string().min(1), z.array(z.string()).min(1)], "expected a program, or a list of it and its arguments")
    .optional()
    .describe("The program and its arguments, for `command`; or the path of `claude` or `codex`"),
  reasoning_effort: text("`low`, `medium`, `high` and so on, for models that reason"),
  context_tokens: count("The model's context size, when it cannot be found out"),
  max_retries: z.int().min(0).max(10).optional().describe("Further attempts after a failure that may pass (2)"),
};

export const modelKeys = Object.keys(model) as (keyof typeof model)[];

/** The keys of `model` again, for one role: `utility_model` and so on. */
const forRole = <Role extends string>(role: Role) =>
  Object.fromEntries(
    modelKeys.map((key) => [`${role}_${key}`, model[key].describe(`As \`${key}\`, for the ${role} model alone`)]),
  ) as { [Key in keyof typeof model as `${Role}_${Key}`]: (typeof model)[Key] };

const llm = z.strictObject({
  ...model,
  ...forRole("utility"),
  ...forRole("synthesis"),
  codex_reasoning_effort: text("As `reasoning_effort`, for `codex-cli` and `openai`"),
  codex_reasoning_effort_utility: text("The same, for the utility model alone"),
  codex_reasoning_effort_synthesis: text("The same, for the synthesis model alone"),
});

const embedding = z.strictObject({
  provider: z
    .enum([...embeddingProviders, "none"])
    .optional()
    .describe("The default is `model2vec`, which runs on this machine. `none` turns vectors off"),
  ...service,
  model: text("The model's name at the provider; for a local one, `owner/name` on the hub, or a folder"),
  dimensions: count("The width to ask a service for"),
  batch_size: count("Texts in one request"),
  max_batch_tokens: count("Tokens in one request"),
  max_input_tokens: count("Tokens in one text"),
  concurrency: count("Requests in flight"),
  query_prefix: text("Put before each query, for models that were trained with one"),
  document_prefix: text("Put before each chunk"),
  pooling: z.enum(["mean", "cls"]).optional().describe("For `onnx`: how token vectors become one (`mean`)"),
});

const rerank = z.strictObject({
  provider: z.enum(rerankProviders).optional().describe("The reranker. There is none by default"),
  ...service,
  batch_size: count("Documents in one request"),
});

const indexing = z.strictObject({
  include: texts("Patterns, as in `.gitignore`, for files to index although they would be left out"),
  exclude: texts("Patterns for files to leave out"),
  max_file_bytes: z.int().positive().max(MAX_FILE_BYTES).optional().describe("Larger files are skipped (4 MB)"),
  vector_index: z.enum(["auto", "exact", "hnsw"]).optional().describe("How nearest vectors are found (`auto`)"),
});

const nodeTypes = z.array(z.string()).optional();
const unitKinds = z.record(z.string(), z.enum(["function", "method", "class", "type", "module", "block"]));

const grammar = z.strictObject({
  language: z.string().min(1),
  wasm: z.string().min(1),
  extensions: z.array(z.string()).optional(),
  units: unitKinds,
  definers: unitKinds.optional(),
  bindings: nodeTypes,
  wrappers: nodeTypes,
  groups: nodeTypes,
  prefixes: nodeTypes,
  suffixes: nodeTypes,
  namespaces: nodeTypes,
  extenders: nodeTypes,
  docstrings: z.boolean().optional(),
  imports: nodeTypes,
  import_calls: nodeTypes,
  calls: nodeTypes,
});

const lines = (least: number, description: string) => z.int().min(least).max(10_000).optional().describe(description);

const chunking = z.strictObject({
  max_unit_lines: lines(1, "A function or class of up to this many lines stays whole (100)"),
  piece_lines: lines(5, "The length of the pieces of a longer one (40)"),
  overlap_lines: lines(0, "Lines that consecutive pieces share (5)"),
  merge_lines: lines(0, "Neighbours of up to this many lines merge (2)"),
  max_chars: z.int().min(200).max(1_000_000).optional().describe("No chunk is longer (12,000)"),
  extensions: z
    .record(z.string(), z.string())
    .optional()
    .describe('Extension or file name to language, such as `{".inc": "php"}`'),
  grammars: z.array(grammar).optional().describe("More tree-sitter grammars"),
});

const database = z.strictObject({
  url: text("A `postgres://` address that holds the index instead of `.cairn/`"),
  repository: text("This repository's name in that database. By default, the root folder's name"),
  read_only: z.boolean().optional().describe("Read what a worker publishes, and never index this checkout"),
});

const languageServers = z.strictObject({
  enabled: z.boolean().optional().describe("Whether language servers on PATH are used (true)"),
  timeout: seconds("Seconds to wait for a server's answer"),
  commands: z
    .record(z.string(), z.array(z.string()).min(1))
    .optional()
    .describe("For a language, the program and arguments that start its server"),
});

const research = z.strictObject({
  max_input_tokens: count("The most evidence to give to synthesis. By default it grows with the repository"),
  concurrency: z.int().min(1).max(64).optional().describe("The most model calls at once"),
});

/** The blocks of the configuration, by name. */
export const blocks = {
  llm,
  embedding,
  rerank,
  indexing,
  chunking,
  research,
  language_servers: languageServers,
  database,
};

export const configSchema = z
  .strictObject({
    $schema: z.string().describe("Where an editor finds this schema"),
    version: z.literal(CONFIG_VERSION).describe("The version of this format"),
    ...blocks,
  })
  .partial();

/** The settings of `.cairn.json`. */
export type Config = z.output<typeof configSchema>;
