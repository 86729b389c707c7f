// Finds where a message is written. "no seat 14 in row C" is printed by "no seat %d in row %s", so a string matches if
// the fixed text between its placeholders occurs in the message, in order.
import { roleOf } from "@x/files/roles";
import { commentLines } from "@x/graph/internal";
import type { PageOptions, SearchView } from "@x/search";

export interface MessageSource {
  path: string;
  line: number;
  /** The string, as the code has it. */
  template: string;
  /** How many characters of the message it accounts for. */
  matched: number;
}

const searchedChunks = 12;
/** A shorter text, such as "not found", could come from anywhere. */
const least = { characters: 12, words: 3 };
const mostSourcesOfMessage = 3;

const stringLiteral = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|`([^`]*)`/g;
/** `%s`, `%(name)s`, `{}`, `{name!r}`, `${name}`, `#{name}`, `$name`, and escapes such as `\n`. */
const placeholder = /%(?:\(\w+\))?[-+#\d.*]*[lhz]*[a-zA-Z]|[$#%]?\{+[^{}]*\}+|\$[\w>-]+|\\[nrt]/;

/** How many characters of the message the strings of one line account for. A message may be joined from several. */
function matchedBy(literals: readonly string[], message: string): number {
  const fixed: string[] = [];
  for (const literal of literals) {
    const pieces = literal.split(placeholder).map((piece) => piece.replace(/\\(.)/g, "$1").trim());
    let from = 0;
    const isInOrder = pieces.every((piece) => {
      const at = message.indexOf(piece, from);
      from = at + piece.length;
      return at !== -1;
    });
    if (isInOrder) fixed.push(...pieces);
  }
  const text = fixed.join(" ").trim();
  const words = text.split(" ").filter((word) => /\p{L}/u.test(word)).length;
  return text.length >= least.characters && words >= least.words ? text.length : 0;
}

async function sourcesOf(search: SearchView, message: string, options: PageOptions): Promise<MessageSource[]> {
  const { hits } = await search.search(message, { ...options, mode: "lexical", limit: searchedChunks });
  const sources = hits
    .filter(({ path }) => roleOf(path) === "source")
    .flatMap(({ path, startLine, text, language }) => {
      const lines = text.split("\n");
      const isComment = commentLines(lines, language);
      return lines.flatMap((line, at) => {
        if (isComment[at]) return [];
        const literals = [...line.slice(0, 500).matchAll(stringLiteral)].map((match) => match.slice(1).join(""));
        const matched = matchedBy(literals, message);
        const [template = ""] = literals.sort((a, b) => b.length - a.length);
        return matched > 0 ? [{ path, line: startLine + at, template, matched }] : [];
      });
    });
  const best = Math.max(...sources.map(({ matched }) => matched));
  return sources.filter(({ matched }) => matched === best).slice(0, mostSourcesOfMessage);
}

/** The lines of source that print the messages, each once. */
export async function findMessages(search: SearchView, messages: readonly string[], options: PageOptions) {
  const found = new Map<string, MessageSource>();
  for (const message of messages) {
    for (const source of await sourcesOf(search, message, options)) found.set(`${source.path}:${source.line}`, source);
  }
  return [...found.values()];
}
