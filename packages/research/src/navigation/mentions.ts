// Text search for the uses that the graph and language servers both miss: string keys, registries, modules loaded by path.
import { escapePattern, nearestFirst, notify, type TaskOptions } from "@x/common";
import { roleOf } from "@x/files/roles";
import type { GraphSymbol } from "@x/graph";
import type { Snapshot } from "@x/indexer";
import { languageByPath } from "./languages";
import { bySourceFirst, siteKey } from "./results";
import { columnsOf, excerpt, isComment } from "./source-lines";
import type { Mention } from "./types";

const MIN_FILES = 40;
const MAX_LINES = 2000;
const MAX_NAMES = 10;

interface MentionOptions extends TaskOptions {
  /** The `siteKey` of each site that the answer already lists. */
  known: ReadonlySet<string>;
  /** Keeps only the lines that could lead to a call. */
  callsOnly: boolean;
  /** How many mentions will be shown. At least this many files are searched. */
  gaps: number;
}

/** `"handle"`, `"app.views:handle"`: a string with no spaces that ends in the name. */
const isStringKey = ({ text, name }: Mention) =>
  new RegExp(`(["'])([\\w./:#-]*[.:#])?${escapePattern(name)}\\1`).test(text);

const isCall = ({ text, name }: Mention) =>
  columnsOf(text, name).some(
    (column) => text[column + name.length] === "(" && !/["'`]|\/\/|~$/.test(text.slice(0, column)),
  );

/** `x.name` with no edge: the receiver's type is unknown, or is a library's. */
const isMember = ({ text, name }: Mention) =>
  columnsOf(text, name).some(
    (column) => text[column + name.length] !== "." && /^[^"'`]*[\w)\]](\.|->)$/.test(text.slice(0, column)),
  );

const mayLeadToCall = (mention: Mention, language?: string) =>
  !isComment(mention.text, language) &&
  (isCall(mention) || isMember(mention) || isStringKey(mention)) &&
  roleOf(mention.path) !== "docs";

/** Whether the line names another type's member: `Other::new` is not a mention of `Session::new`. */
function namesAnotherOwner({ text, name }: Mention, owners: ReadonlySet<string>): boolean {
  return columnsOf(text, name).every((column) => {
    const owner = /\b([A-Z]\w*[a-z]\w*)(?:::|\.)$/.exec(text.slice(0, column))?.[1];
    return owner !== undefined && owner !== "Self" && !owners.has(owner);
  });
}

/** The lines that hold a symbol's name and that the graph does not account for, likely uses first. */
export async function findMentions(
  snapshot: Snapshot,
  symbols: readonly GraphSymbol[],
  options: MentionOptions,
): Promise<Mention[]> {
  const { search, graph } = snapshot;
  const names = [...new Set(symbols.filter(({ kind }) => kind !== "file").map(({ name }) => name))].slice(0, MAX_NAMES);
  if (names.length === 0) return [];
  const words = names.map((name) => escapePattern(name).replace(/^\w/, "\\b$&").replace(/\w$/, "$&\\b"));
  const filesWithName = nearestFirst(await search.filesWith(names), symbols[0]?.path ?? "");
  const paths = filesWithName.slice(0, Math.max(MIN_FILES, options.gaps));
  if (paths.length === 0) return [];
  const { hits, total } = await search.regex(words.join("|"), { paths, limit: MAX_LINES, signal: options.signal });
  const filesLeftOut = filesWithName.length > paths.length;
  const checked = [
    filesLeftOut && `the nearest ${paths.length} of the ${filesWithName.length} files`,
    total > hits.length && `${hits.length} of the ${total} lines`,
  ].filter(Boolean);
  if (checked.length > 0) {
    notify(options, {
      code: "text_search_cut",
      message: `Text search for ${names.join(" or ")} checked ${checked.join(", and in them ")}.`,
      advice: filesLeftOut ? { purpose: "check more files", option: "gaps" } : undefined,
    });
  }
  const lines = hits.flatMap(({ path, startLine: line, text }) =>
    names
      .filter((name) => columnsOf(text, name).length > 0)
      .map((name): Mention => ({ path, line, name, text: excerpt(text, name), source: "text" })),
  );
  const owners = new Set(symbols.flatMap(({ qualifiedName }) => qualifiedName.split(".")));
  const open = lines.filter((line) => !options.known.has(siteKey(line)) && !namesAnotherOwner(line, owners));
  const languages = await languageByPath(snapshot);
  const likely = new Set(open.filter((line) => mayLeadToCall(line, languages.get(line.path))));
  const mentions = await graph.unexplained(options.callsOnly ? [...likely] : open);
  return mentions.sort((a, b) => Number(likely.has(b)) - Number(likely.has(a)) || bySourceFirst(a, b));
}
