import type { TaskOptions } from "@x/common";

/** Tokens that a call consumed, as the back end counts them; estimated when it does not say. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

/** One request to a language model. */
export interface Prompt {
  system: string;
  prompt: string;
  maxOutputTokens: number;
  signal?: AbortSignal;
}

/** What a language model answered. */
export interface Completion {
  text: string;
  /** The model stopped at its length limit. */
  truncated: boolean;
  usage: Usage;
}

/** A function that a model may ask to have called. */
export interface Tool {
  name: string;
  description: string;
  /** A JSON Schema. */
  inputSchema: Record<string, unknown>;
}

/** A request that offers tools. */
export interface ToolPrompt extends Prompt {
  tools: readonly Tool[];
  /** False when the model has to answer in text. */
  mayCall: boolean;
  /** Text that comes before `prompt`. Later requests will start with the same parts, so a vendor may cache them. */
  cached: readonly string[];
}

/** What a model answered, with the calls that it asked for. Their inputs are not validated. */
export interface ToolCompletion extends Completion {
  calls: { name: string; input: unknown }[];
}

/** Any back end, behind one call that has its own time-out and retries. */
export interface TextModel {
  /** For people: `openai/gpt-5`. */
  readonly name: string;
  /** Input and output together. */
  readonly contextTokens: number;
  generate(prompt: Prompt): Promise<Completion>;
  /** Present if the back end has tool calls. */
  generateWithTools?(prompt: ToolPrompt): Promise<ToolCompletion>;
}

/** What one request to an embedder may hold, and how many may run at once. */
export interface EmbedderLimits {
  inputsPerBatch: number;
  tokensPerBatch: number;
  tokensPerInput: number;
  concurrency: number;
}

/** Turns texts into vectors. */
export interface Embedder {
  /** Names the provider, the model and whatever else changes its vectors. */
  readonly id: string;
  /** False when text leaves the machine. */
  readonly local: boolean;
  readonly limits: EmbedderLimits;
  /**
   * One request, not retried. A batch that is too large fails with the code `provider_rejected_input`, and a busy
   * service with `provider_rate_limited` and `retryAfterMs`.
   */
  embed(texts: readonly string[], options: { kind: "query" | "document" } & TaskOptions): Promise<Float32Array[]>;
}

/** Scores documents against a query. */
export interface Reranker {
  /** One score for each document, in their order. Higher is better; the scale is the model's own. */
  rerank(query: string, documents: readonly string[], options?: { signal?: AbortSignal }): Promise<number[]>;
}

/** Options for whatever may have to download a model. */
export interface LoadOptions extends TaskOptions {
  /** Try the download even if it failed a short while ago. */
  retry?: boolean;
}

/** The outcome of trying a back end. */
export interface Check {
  ok: boolean;
  /** What works; or what is wrong, and how to mend it. */
  message: string;
}
