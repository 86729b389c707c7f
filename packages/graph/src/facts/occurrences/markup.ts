import type { OffsetRange } from "@x/chunker/internal";
import type { SyntaxNode } from "../syntax";

/**
 * Markup that an extractor has taken apart: all of a component but its scripts, or a template in a string. Its
 * expressions are checked against the facts like any other code, and whatever is not listed here is prose.
 */
export interface ReadMarkup {
  /** The string that holds it, if one does. */
  literal?: SyntaxNode;
  /** Each was parsed by itself, and starts on `line` of the file. */
  expressions: { text: string; root: SyntaxNode; line: number }[];
  /** The values of plain attributes, which may name something as any string may. */
  strings: OffsetRange[];
  /** The parts that it could not take apart. Every name that may be code there is an occurrence. */
  unread: OffsetRange[];
}
