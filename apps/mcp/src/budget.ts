import { randomUUID } from "node:crypto";
import { CairnError } from "@x/common";

const MAX_KEPT = 64;
const CURSOR_PREFIX = "rest-";
const PIECE = / ?[A-Z]?[a-z]{1,7}| ?[A-Z]{1,3}|\d{1,3}|\s{1,16}|[!-/:-@[-`{-~]{1,2}|./gs;

/** A count that errs high on code and prose. Clients use different tokenizers, so an exact one would gain nothing. */
export const estimateTokens = (text: string): number => text.match(PIECE)?.length ?? 0;

/** The longest start of `text` within a budget, ending at a line's end unless that would waste half of it. */
function cutToBudget(text: string, budget: number): string {
  let tokens = 0;
  for (const { index } of text.matchAll(PIECE)) {
    tokens += 1;
    if (tokens <= budget) continue;
    const lineEnd = text.lastIndexOf("\n", index - 1) + 1;
    return text.slice(0, lineEnd > index / 2 ? lineEnd : index).replace(/[\ud800-\udbff]$/, "");
  }
  return text;
}

/** Serves long text in pages. The rest is kept, so that the next page costs no second model call. */
export function createTextPager() {
  const kept = new Map<string, string>();
  function page(text: string, budget: number): string {
    const shown = cutToBudget(text, budget);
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
