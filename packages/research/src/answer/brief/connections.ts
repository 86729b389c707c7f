import { groupBy } from "@x/common";
import type { GraphSymbol } from "@x/graph";
import { cite, clip, code, item, lineAt, text } from "../../document/spans";
import type { Span } from "../../document/types";
import { findUses } from "../../navigation/uses";
import { isCallable } from "../evidence/central";
import type { BriefInput, Entry } from "./types";

const shown = { symbols: 2, users: 3, links: 4 };
const section = "Connections";

/** Who uses a symbol. A use that the graph did not find is labelled with its source. */
async function usersOf(
  { snapshot, servers, signal, onEvent }: BriefInput,
  symbol: GraphSymbol,
  askServers: boolean,
): Promise<Span[]> {
  const isCalled = isCallable(symbol);
  const { sites, mentions, coverage } = await findUses(snapshot, [symbol], isCalled ? "callers" : "references", {
    servers: askServers ? servers : undefined,
    signal,
    onEvent,
  });
  const uses = sites.filter(({ kind }) => kind !== "imports" && kind !== "reexports");
  const users = [...groupBy(uses, ({ within }) => `${within.path} ${within.qualifiedName}`).values()].flatMap((same) =>
    same.slice(0, 1),
  );
  const named = users.map((site) => [
    code(clip(site.within.qualifiedName, 60)),
    text(" ("),
    cite(lineAt(site)),
    text(site.source === "graph" ? ")" : `, ${site.source})`),
  ]);
  const elsewhere = mentions.filter(({ path }) => path !== symbol.path);
  const all = [...named, ...elsewhere.map((mention) => [cite(lineAt(mention)), text(" (text)")])];
  if (all.length === 0) return [];
  const more = all.length > shown.users ? ` and ${all.length - shown.users} more` : "";
  return [
    code(clip(symbol.qualifiedName, 70)),
    text(users.length === 0 ? " is mentioned at " : isCalled ? " is called by " : " is used by "),
    ...all.slice(0, shown.users).flatMap((spans, at) => (at === 0 ? spans : [text(", "), ...spans])),
    text(`${more}${coverage.complete ? "." : "; coverage incomplete."}`),
  ];
}

/** The users of the central symbols, and the edges among the findings. A language server is asked about the first. */
export async function connections(input: BriefInput): Promise<Entry[]> {
  const central = input.symbols.slice(0, shown.symbols);
  const entries: Entry[] = [];
  for (const [at, symbol] of central.entries()) {
    const spans = await usersOf(input, symbol, at === 0);
    if (spans.length > 0) entries.push({ section, priority: at === 0 ? "useful" : "extra", blocks: [item(...spans)] });
  }
  const links = input.report.links.filter(({ to }) => !central.some(({ qualifiedName }) => qualifiedName === to.name));
  for (const [at, { kind, from, to }] of links.slice(0, shown.links).entries()) {
    const blocks = [
      item(
        code(clip(from.name, 60)),
        text(` ${kind} `),
        code(clip(to.name, 60)),
        text(" ("),
        cite(lineAt(from)),
        text(")"),
      ),
    ];
    entries.push({ section, priority: at < 2 ? "useful" : "extra", blocks });
  }
  return entries;
}
