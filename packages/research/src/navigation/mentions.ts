import { escapePattern, nearestFirst } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { GraphSymbol } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { bySourceFirst, siteKey } from "./present";
import { columnsOf, excerpt, isComment } from "./source-lines";
import type { Mention } from "./types";

const LEAST_FILES = 40;
const MAX_LINES = 2000;
const MAX_NAMES = 10;

/** `"handle"`, `"app.views:handle"`: a string with no spaces that ends in the name. */
const isKey = ({ text, name }: Mention) => new RegExp(`(["'])([\\w./:#-]*[.:#])?${escapePattern(name)}\\1`).test(text);

const isCall = ({ text, name }: Mention) =>
  columnsOf(text, name).some(
    (column) => text[column + name.length] === "(" && !/["'`]|\/\/|~$/.test(text.slice(0, column)),
  );

/** `x.name` with no edge: the receiver's type is unknown, or is a library's. */
const isMember = ({ text, name }: Mention) =>
  columnsOf(text, name).some(
    (column) => text[column + name.length] !== "." && /^[^"'`]*[\w)\]](\.|->)$/.test(text.slice(0, column)),
  );

const mayRunIt = (mention: Mention) =>
  !isComment(mention.text) &&
  (isCall(mention) || isMember(mention) || isKey(mention)) &&
  roleOf(mention.path) !== "docs";

/** `Other::new` is not `Session::new`. */
function namesAnotherOwner({ text, name }: Mention, owners: ReadonlySet<string>): boolean {
  return columnsOf(text, name).every((column) => {
    const owner = /\b([A-Z]\w*[a-z]\w*)(?:::|\.)$/.exec(text.slice(0, column))?.[1];
    return owner !== undefined && owner !== "Self" && !owners.has(owner);
  });
}

/**
 * The lines with a symbol's name that the graph knows nothing of. String keys, registries and modules loaded by
 * path escape the graph and language servers alike. For callers, only lines that could lead to a call are kept.
 */
export async function findMentions(
  { search, graph }: Snapshot,
  symbols: readonly GraphSymbol[],
  options: {
    known: ReadonlySet<string>;
    callsOnly: boolean;
    gaps: number;
    signal?: AbortSignal;
    notice(message: string): void;
  },
): Promise<Mention[]> {
  const names = [...new Set(symbols.filter(({ kind }) => kind !== "file").map(({ name }) => name))].slice(0, MAX_NAMES);
  if (names.length === 0) return [];
  const words = names.map((name) => escapePattern(name).replace(/^\w/, "\\b$&").replace(/\w$/, "$&\\b"));
  const holders = nearestFirst(await search.filesWith(names), symbols[0]?.path ?? "");
  const paths = holders.slice(0, Math.max(LEAST_FILES, options.gaps));
  if (paths.length === 0) return [];
  const { hits, total } = await search.regex(words.join("|"), { paths, limit: MAX_LINES, signal: options.signal });
  const checked = [
    holders.length > paths.length && `the nearest ${paths.length} of the ${holders.length} files (--gaps raises that)`,
    total > hits.length && `${hits.length} of the ${total} lines`,
  ].filter(Boolean);
  if (checked.length > 0)
    options.notice(`Text search for ${names.join(" or ")} checked ${checked.join(", and in them ")}.`);
  const lines = hits.flatMap(({ path, startLine: line, text }) =>
    names
      .filter((name) => columnsOf(text, name).length > 0)
      .map((name): Mention => ({ path, line, name, text: excerpt(text, name), source: "text" })),
  );
  const owners = new Set(symbols.flatMap(({ qualifiedName }) => qualifiedName.split(".")));
  const open = lines.filter((line) => !options.known.has(siteKey(line)) && !namesAnotherOwner(line, owners));
  const likely = new Set(open.filter(mayRunIt));
  const mentions = await graph.unexplained(options.callsOnly ? [...likely] : open);
  return mentions.sort((a, b) => Number(likely.has(b)) - Number(likely.has(a)) || bySourceFirst(a, b));
}
