/** How a language writes comments. */
export interface CommentSyntax {
  /** What starts a comment that runs to the end of the line. */
  line: readonly string[];
  /** What opens and closes a comment that may span lines. */
  block?: readonly [open: string, close: string];
  /** The quotes of strings that may span lines, and that are documentation when they start a line. */
  docQuotes?: readonly string[];
}

export const slashComments: CommentSyntax = { line: ["//"], block: ["/*", "*/"] };
export const hashComments: CommentSyntax = { line: ["#"] };

/** A comment or a string that is still open at the end of a line. */
interface OpenSpan {
  close: string;
  isComment: boolean;
}

/** A chunk or a hunk may start inside a block comment. Its first closing mark then comes before any opening one. */
function spanAtStart(lines: readonly string[], { block }: CommentSyntax): OpenSpan | undefined {
  if (!block) return undefined;
  const [open, close] = block;
  const first = lines.find((line) => line.includes(open) || line.trimEnd().endsWith(close));
  return first === undefined || first.includes(open) ? undefined : { close, isComment: true };
}

/** The block comment or the long string that a trimmed line opens, with the text after its opening mark. */
function spanOpenedBy(text: string, { block, docQuotes = [] }: CommentSyntax): [OpenSpan, string] | undefined {
  if (block && text.startsWith(block[0])) return [{ close: block[1], isComment: true }, text.slice(block[0].length)];
  const quote = docQuotes.find((mark) => text.includes(mark));
  if (!quote) return undefined;
  const at = text.indexOf(quote);
  // A doc string may have a prefix, as in `r"""`, or follow an attribute, as in `@doc """`.
  return [{ close: quote, isComment: /^([ru]|@\w*doc )?$/i.test(text.slice(0, at)) }, text.slice(at + quote.length)];
}

/**
 * Says for each line whether it holds only a comment or a doc string. The lines may be any part of a file, even a
 * single one. Nothing is parsed, so a comment mark inside a string that spans lines can mislead it.
 */
export function markComments(lines: readonly string[], syntax: CommentSyntax): boolean[] {
  let span = spanAtStart(lines, syntax);
  const startsLineComment = (text: string) => syntax.line.some((mark) => text.startsWith(mark));
  return lines.map((line) => {
    let text = line.trim();
    if (!span) {
      const opensBlock = syntax.block !== undefined && text.startsWith(syntax.block[0]);
      if (!opensBlock && startsLineComment(`${text} `)) return true;
      // A leading star continues a block comment of which neither end is among the lines.
      if (syntax.block?.[0] === "/*" && /^\*(\s|$)/.test(text)) return true;
      const opened = spanOpenedBy(text, syntax);
      if (!opened) return false;
      [span, text] = opened;
    }
    const { close, isComment } = span;
    const end = text.indexOf(close);
    if (end === -1) return isComment;
    span = undefined;
    const rest = text.slice(end + close.length).trim();
    return isComment && (rest === "" || startsLineComment(rest));
  });
}
