import { hash } from "node:crypto";

/**
 * The name under which a text's vectors are stored: 52 bits of its SHA-256, plus one so that it is never 0.
 * It fits a JavaScript number, a JSON number and a SQL `bigint`. Stored vectors depend on it, so it cannot change.
 */
export function textKey(text: string): number {
  return Number.parseInt(hash("sha256", text).slice(0, 13), 16) + 1;
}
