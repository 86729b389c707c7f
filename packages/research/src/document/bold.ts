// A span has one style, so a bold phrase with a name in it is several spans. Markdown must get one pair of marks
// around them all, since it reads no emphasis that begins or ends with a space.

interface Styled {
  type: string;
  text?: string;
}

const boldText = (span: Styled | undefined) => (span?.type === "strong" ? (span.text ?? "") : "");

/** A mark beside a back-tick only counts when no letter or digit is on its other side. */
const leavesRoom = (character = " ") => /[\s\p{P}]/u.test(character) && character !== "`";

/** Whether a span is code inside a bold phrase: between two bold spans, or where one visibly goes on into it. */
function isCodeInBold(spans: readonly Styled[], at: number): boolean {
  if (spans[at]?.type !== "code") return false;
  const [before, after] = [spans[at - 1], spans[at + 1]];
  if (boldText(before) && boldText(after)) return true;
  if (/\s$/.test(boldText(before))) return !after || (after.type === "text" && leavesRoom(after.text?.at(0) ?? "`"));
  const goesOn = /^[\s\p{P}]/u.test(boldText(after));
  return goesOn && (!before || (before.type === "text" && leavesRoom(before.text?.at(-1) ?? "`")));
}

/** Each span as `write` gives it, with the marks of bold around each bold phrase. */
export function withBoldMarks<Kind extends Styled>(spans: readonly Kind[], write: (span: Kind) => string): string[] {
  const parts: string[] = [];
  let phrase = "";
  const isInPhrase = (at: number) => spans[at]?.type === "strong" || isCodeInBold(spans, at);
  for (const [at, span] of spans.entries()) {
    if (!isInPhrase(at)) parts.push(write(span));
    else {
      phrase += write(span);
      if (isInPhrase(at + 1)) continue;
      parts.push(phrase.replace(/\S(?:.*\S)?/s, "**$&**"));
      phrase = "";
    }
  }
  return parts;
}
