export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

export interface Prompt {
  system: string;
  prompt: string;
  maxOutputTokens: number;
  signal?: AbortSignal;
}

export interface Completion {
  text: string;
  /** The model stopped at its length limit. */
  truncated: boolean;
  usage: Usage;
}

/** Any back end, behind one call that has its own time-out and retries. */
export interface TextModel {
  /** For people: `openai/gpt-5`. */
  readonly name: string;
  /** Input and output together. */
  readonly contextTokens: number;
  generate(prompt: Prompt): Promise<Completion>;
}
