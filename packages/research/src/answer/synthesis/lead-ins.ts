// A list often spells out one cited sentence, as in "`save` does three things (`store.ts:10-30`):". Its items then
// need no citation of their own, and are checked against the lines that the sentence cites.
import type { SourceRange } from "../../document/types";
import type { CheckResult } from "./check";
import { citationsOf, type Statement, wordingOf } from "./statement";

/** A checked statement, and the one that leads into its list if it rests on that one's citations. */
export interface Claim extends CheckResult {
  leadIn?: CheckResult;
}

/** Prose lies above every list. */
const levelOf = ({ form, depth = 0 }: Statement) => (form === "item" ? depth : -1);

/** What `item` rests on. `earlier` holds all that comes before it. An item of a nested list may rest on its parent's. */
export function leadInOf(item: Statement, earlier: readonly Claim[]): CheckResult | undefined {
  if (item.form !== "item" || citationsOf(item).length > 0) return undefined;
  const above = earlier.findLast(({ statement }) => levelOf(statement) < levelOf(item));
  if (!above || !wordingOf(above.statement.pieces).trimEnd().endsWith(":")) return undefined;
  return citationsOf(above.statement).length > 0 ? above : above.leadIn;
}

/** The lines by which a claim is judged. */
export function groundsOf({ statement, leadIn }: Claim): SourceRange[] {
  const own = citationsOf(statement);
  return own.length === 0 && leadIn ? citationsOf(leadIn.statement) : own;
}
