import type { Advice } from "./advice";

const marker = Symbol.for("cairn.error");

/** What went wrong, for programs. `invalid_*` and `not_found` blame the caller's input. */
export type ErrorCode =
  | "invalid_input"
  | "invalid_config"
  | "not_found"
  | "missing_dependency"
  | "storage_failed"
  | "index_busy"
  | "index_too_new"
  | "worker_failed"
  | "model_unavailable"
  | "provider_failed"
  | "provider_rejected_input"
  | "provider_rate_limited"
  | "timed_out";

interface ErrorDetails {
  /** The offending value: a path, a pattern, a setting's name. Never a key. */
  value?: unknown;
  cause?: unknown;
  /** How long a rate-limited service asked to be left alone. */
  retryAfterMs?: number;
  /** A next step that each app words for itself. The message then names no command or flag. */
  advice?: Advice;
}

/** Every error that Cairn throws on purpose. The message names the cause and the next step. */
export class CairnError extends Error {
  override readonly name = "CairnError";
  readonly code: ErrorCode;
  readonly value: unknown;
  readonly retryAfterMs: number | undefined;
  readonly advice?: Advice;

  constructor(code: ErrorCode, message: string, { value, cause, retryAfterMs, advice }: ErrorDetails = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.value = value;
    this.retryAfterMs = retryAfterMs;
    this.advice = advice;
    Object.defineProperty(this, marker, { value: true });
  }

  /** Each package carries its own copy of this class, so `instanceof` goes by a shared marker. */
  static override [Symbol.hasInstance](error: unknown): boolean {
    return typeof error === "object" && error !== null && marker in error;
  }
}

export const isInputError = (error: unknown): error is CairnError =>
  error instanceof CairnError && (error.code.startsWith("invalid_") || error.code === "not_found");

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` that Node and the database drivers put on their errors, such as `ENOENT`. */
export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
