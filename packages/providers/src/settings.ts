// Keys are in snake case because these objects are blocks of the configuration file, passed on as they are.

export const embeddingProviders = ["model2vec", "onnx", "openai", "voyage", "ollama", "openai-compatible"] as const;

export const rerankProviders = ["cohere", "voyage", "tei", "llama.cpp", "onnx"] as const;

export const textModelProviders = [
  "claude-code-cli",
  "codex-cli",
  "openai",
  "anthropic",
  "google",
  "ollama",
  "openai-compatible",
  "command",
] as const;

/** How to reach a service. */
export interface ServiceSettings {
  /** The service's name for the model. For a local model, a hub name (`owner/name`) or a folder. */
  model?: string;
  /** By default, the vendor's usual environment variable. */
  api_key?: string;
  /** May carry a query string, which every request keeps. */
  base_url?: string;
  /** Seconds allowed for one request. */
  timeout?: number;
}

/** Which embedder to use. An empty object chooses the default local model. */
export interface EmbeddingSettings extends ServiceSettings {
  /** Defaults to `model2vec`, or with a `base_url` to `openai-compatible`. */
  provider?: (typeof embeddingProviders)[number];
  /** The width to ask a service for. The real width is always that of the reply. */
  dimensions?: number;
  /** Texts in one request. */
  batch_size?: number;
  /** Tokens in one request. */
  max_batch_tokens?: number;
  /** Tokens in one text. */
  max_input_tokens?: number;
  /** Requests in flight. */
  concurrency?: number;
  /** Put before each query, for models that were trained with one. */
  query_prefix?: string;
  /** Put before each document. */
  document_prefix?: string;
  /** For `onnx`: how token vectors become one vector. Defaults to `mean`. */
  pooling?: "mean" | "cls";
}

/** Which reranker to use. */
export interface RerankSettings extends ServiceSettings {
  provider: (typeof rerankProviders)[number];
  /** Documents in one request. */
  batch_size?: number;
}

/** The language model of one role. */
export interface TextModelSettings extends ServiceSettings {
  provider: (typeof textModelProviders)[number];
  /** Chooses the default model when `model` is absent: a small one for `utility`. Defaults to `synthesis`. */
  role?: "utility" | "synthesis";
  /** A program and its arguments; a string is the program alone. For the two CLIs, it replaces the one on PATH. */
  command?: string | readonly string[];
  /** The repository that is asked about. A search of PATH never chooses a program inside it. */
  root?: string;
  /** For `codex-cli`, `claude-code-cli`, `openai` and `openai-compatible`: `low`, `medium`, `high` and so on. For `ollama`: `none`. */
  reasoning_effort?: string;
  /** Input and output together. By default, what the server reports or the vendor documents. */
  context_tokens?: number;
  /** Further attempts after a failure that may pass. Defaults to 2. */
  max_retries?: number;
}
