import type { Grammar } from "@x/chunker";
import type { CairnEvent } from "@x/common";
import type { fromLanguageModel } from "@x/providers";
import type { Embedder, Reranker } from "@x/search";
import type { Config } from "../config/schema";

type LanguageModel = Parameters<typeof fromLanguageModel>[0];

/** How to open a codebase. Whatever is left out comes from the configuration files and the environment. */
export interface CodebaseOptions {
  /** The folder to answer about. By default, the repository around the working folder. */
  root?: string;
  /** Any AI SDK language model. It writes the reports, in place of the configured one. */
  model?: LanguageModel;
  /** A cheaper AI SDK model for planning searches. By default, `model`. */
  utilityModel?: LanguageModel;
  /** Makes vectors, in place of the configured embedder. */
  embedder?: Embedder;
  /** Reorders hits, in place of the configured reranker. */
  reranker?: Reranker;
  /** More tree-sitter grammars. */
  grammars?: Grammar[];
  /** Settings as in `.cairn.json`. They are the strongest layer. */
  config?: Config;
  /** Whether the repository's own risky settings apply. By default, what the user decided with `cairn trust`. */
  trusted?: boolean;
  /** The variables that settings and the user's configuration folder are read from. By default, `process.env`. */
  env?: Record<string, string | undefined>;
  /** Receives the progress and notices of every call that has no listener of its own. */
  onEvent?: (event: CairnEvent) => void;
}
