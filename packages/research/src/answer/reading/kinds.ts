// The kinds of request. A new kind is one entry here: the text protocol and its help are made from this table.
import { outlineFile, readTarget } from "./code-requests";
import { findCallees, findCallers, findImplementations, findPath } from "./graph-requests";
import { findHistory } from "./history-request";
import { listRoutes } from "./route-requests";
import { findPattern, findText, listFiles, searchWords } from "./text-requests";
import type { Found, ReadContext, ReadRequest } from "./types";

interface RequestKind {
  /** What follows the kind's name, and what comes back. */
  usage: string;
  /** Other words that people and models use for it. */
  aliases?: string[];
  answer(context: ReadContext, request: ReadRequest): Promise<Found>;
}

export const requestKinds: ReadonlyMap<string, RequestKind> = new Map<string, RequestKind>([
  [
    "read",
    {
      usage:
        "NAME | Type.name | GET /url | FILE:name,name | FILE:10-40,70-90 | FILE:25 (the function there) | FILE (its outline if long)",
      aliases: ["symbol", "lines", "open", "show", "cat", "definition"],
      answer: readTarget,
    },
  ],
  ["outline", { usage: "FILE", answer: outlineFile }],
  ["callers", { usage: "NAME (all uses)", aliases: ["references", "uses", "usages"], answer: findCallers }],
  ["callees", { usage: "NAME", answer: findCallees }],
  ["implementations", { usage: "NAME (subtypes or overrides)", aliases: ["subclasses"], answer: findImplementations }],
  ["path", { usage: "NAME -> NAME (the chain of calls)", answer: findPath }],
  ["routes", { usage: "WORDS", answer: listRoutes }],
  ["history", { usage: "NAME | FILE[:10-40] (its commits, for why or when)", aliases: ["blame"], answer: findHistory }],
  ["grep", { usage: "REGEX [in:PATH]", aliases: ["regex", "rg"], answer: findPattern }],
  ["text", { usage: "EXACT TEXT [in:PATH]", answer: findText }],
  ["search", { usage: "WORDS THE CODE WOULD USE [in:PATH]", answer: searchWords }],
  ["files", { usage: "FOLDER | WORD IN THE PATH", aliases: ["ls", "folder"], answer: listFiles }],
]);

export const formatRequest = ({ kind, target, within }: ReadRequest): string =>
  `${kind} ${target}${within === undefined ? "" : ` in:${within}`}`;

const kindByWord = new Map(
  [...requestKinds].flatMap(([kind, { aliases = [] }]) => [kind, ...aliases].map((word) => [word, kind] as const)),
);

export const unquoted = (text: string): string => text.trim().replace(/^(`|"|')(.*)\1$/, "$2");

/** The reverse of `formatRequest`. Undefined for text that does not start with the word of a kind. */
export function parseRequest(text: string): ReadRequest | undefined {
  const [, word = "", rest = ""] = /^(\w+)\s+(\S.*)$/.exec(text) ?? [];
  const kind = kindByWord.get(word.toLowerCase());
  if (!kind) return undefined;
  const [, subject = rest, within] = /^(.*\S)\s\[?in:\s?(\S+?)\]?$/.exec(rest) ?? [];
  const target = kind === "grep" || kind === "text" ? subject : subject.replace(/^(?:of|to|for)\s+(?=\S+$)/, "");
  // Models write the flags that they know from grep. Only the one for case changes what matches.
  const [, flags = "", pattern = target] = (kind === "grep" && /^((?:-[inrE]+ )+)(.+)$/.exec(target)) || [];
  return { kind, target: (flags.includes("i") ? "(?i)" : "") + unquoted(pattern), within: within && unquoted(within) };
}
