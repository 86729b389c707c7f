/** The innermost error. `fetch` says only "fetch failed", and keeps the reason in its causes. */
export function rootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error ? error.cause : undefined;
  return inner instanceof Error ? rootCause(inner) : error;
}
