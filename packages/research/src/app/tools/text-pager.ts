import { randomUUID } from "node:crypto";
import { CairnError, cutToTokens, estimateTokens } from "@x/common";

const MAX_KEPT = 64;
const CURSOR_PREFIX = "rest-";

/** Serves long text in pages. The rest is kept, so that the next page costs no second model call. */
export function createTextPager() {
  const kept = new Map<string, string>();
  function page(text: string, budget: number): string {
    const shown = cutToTokens(text, budget);
    if (shown.length === text.length) return text;
    const cursor = CURSOR_PREFIX + randomUUID().slice(0, 8);
    kept.set(cursor, text.slice(shown.length));
    for (const oldest of [...kept.keys()].slice(0, -MAX_KEPT)) kept.delete(oldest);
    const total = estimateTokens(text);
    return `${shown.trimEnd()}\n\nCut at the token budget, of about ${total} in all. For the rest, call again with cursor "${cursor}".`;
  }
  return {
    page,
    /** The next page, or undefined when the cursor is an operation's own. */
    resume(cursor: string | undefined, budget: number): string | undefined {
      if (!cursor?.startsWith(CURSOR_PREFIX)) return undefined;
      const rest = kept.get(cursor);
      if (rest === undefined) throw new CairnError("not_found", "That cursor has expired. Call again without it.");
      return page(rest, budget);
    },
  };
}
