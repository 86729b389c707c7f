import { groupBy } from "@x/common";
import { roleOf } from "@x/files/roles";
import { type QueryTerm, termCoverage } from "@x/search/internal";
import { section } from "../../document/sections";
import {
  cite,
  clip,
  code,
  commaSeparated,
  containsLine,
  item,
  lineAt,
  paragraph,
  plural,
  spansOf,
  squash,
  text,
} from "../../document/spans";
import type { Block, Link, Removal, Section, SourceRange, Span } from "../../document/types";
import { codeLines } from "../evidence/code-lines";
import { qualifiedName } from "../evidence/excerpt";
import type { Evidence, Excerpt } from "../evidence/types";
import { bestSnippet } from "./snippet";

const shown = { components: 6, types: 2, mentions: 6, links: 10, files: 8, namesPerFile: 4, tests: 5, removals: 10 };

/** Units are quoted from among this many of the best, if they score at least this share of the first. */
const quotable = { ranks: 20, leastShare: 0.2 };

const isTest = (excerpt: Excerpt) => roleOf(excerpt.path) === "test";

export function label(excerpt: Excerpt): Span[] {
  const name = qualifiedName(excerpt);
  if (!name) return [cite(excerpt)];
  return [(excerpt.kind === "section" ? text : code)(clip(name, 100)), text(" ("), cite(excerpt), text(")")];
}

export const mention = (excerpt: Excerpt): Block =>
  item(...label(excerpt), ...(excerpt.doc ? spansOf(`: ${clip(excerpt.doc, 140)}`) : []));

function component(excerpt: Excerpt, terms: readonly QueryTerm[]): Block[] {
  const { signature, doc } = excerpt;
  const snippet = bestSnippet(excerpt, terms);
  const showsSignature = squash(snippet.text).includes(squash(signature ?? ""));
  return [
    { type: "heading", spans: label(excerpt) },
    ...(signature && !showsSignature ? [paragraph(code(clip(signature, 200)))] : []),
    ...(doc ? [paragraph(...spansOf(clip(doc, 240)))] : []),
    snippet,
  ];
}

/** The best excerpt of each unit, since the pieces of a long one share a name. */
function units(excerpts: readonly Excerpt[]): Excerpt[] {
  const pieces = groupBy(excerpts, (excerpt) => `${excerpt.path}\0${qualifiedName(excerpt) ?? ""}`);
  return [...pieces.values()].flatMap((group) => group.slice(0, 1));
}

/**
 * Chooses the units whose code the report shows. A unit scores higher when it ranks early in the evidence, has more
 * of the question's words, and has enough code to be worth reading: nine lines earn the full score. Types match many
 * words and do little, so only the best few of them are kept.
 */
function unitsToQuote(candidates: readonly Excerpt[], terms: readonly QueryTerm[]): Excerpt[] {
  const scored = candidates.slice(0, quotable.ranks).map((excerpt, rank) => {
    const coverage = termCoverage(`${excerpt.path} ${qualifiedName(excerpt) ?? ""} ${excerpt.text}`, terms);
    const lines = excerpt.kind === "section" ? excerpt.text.split("\n") : codeLines(excerpt);
    const sizeFactor = lines.length === 0 ? 0 : Math.min(1, (lines.length + 3) / 12);
    return { excerpt, score: (sizeFactor * (0.5 + coverage) ** 2) / (3 + rank) };
  });
  const types = scored.sort((a, b) => b.score - a.score).filter(({ excerpt }) => excerpt.kind === "type");
  const best = scored.filter((each) => types.indexOf(each) < shown.types).slice(0, shown.components);
  return best.filter(({ score }) => score >= quotable.leastShare * (best[0]?.score ?? 0)).map(({ excerpt }) => excerpt);
}

/** The best first, except that a unit follows those that call it. */
function inCallOrder(quoted: readonly Excerpt[], links: readonly Link[]): Excerpt[] {
  const calls = (from: Excerpt, to: Excerpt) =>
    links.some((link) => link.kind === "calls" && containsLine(from, link.from) && containsLine(to, link.to));
  const [ordered, seen]: [Excerpt[], Set<Excerpt>] = [[], new Set()];
  const place = (unit: Excerpt) => {
    if (seen.has(unit)) return;
    seen.add(unit);
    quoted.filter((other) => calls(other, unit)).forEach(place);
    ordered.push(unit);
  };
  quoted.forEach(place);
  return ordered;
}

/** The components to quote, and the next best to name. A test is quoted only when it ranks among the first two. */
export function componentSections({ excerpts, links }: Evidence, terms: readonly QueryTerm[]): Section[] {
  const candidates = units(excerpts).filter((excerpt, rank) => rank < 2 || !isTest(excerpt));
  const quoted = inCallOrder(unitsToQuote(candidates, terms), links);
  const named = candidates.filter((excerpt) => excerpt.symbol && !quoted.includes(excerpt)).slice(0, shown.mentions);
  return [
    section(
      "components",
      quoted.flatMap((excerpt) => component(excerpt, terms)),
    ),
    section("related", named.map(mention)),
  ];
}

/** The edges between the best-ranked excerpts, each pair of ends once. */
export function bestLinks(links: readonly Link[], excerpts: readonly SourceRange[], limit = shown.links): Link[] {
  const rankOf = (place: Link["from"]) => {
    const rank = excerpts.findIndex((excerpt) => containsLine(excerpt, place));
    return rank === -1 ? excerpts.length : rank;
  };
  const costOf = ({ kind, from, to }: Link) =>
    (1 + rankOf(from) + rankOf(to)) * (kind === "calls" || kind === "implements" ? 1 : 8);
  const ranked = links
    .filter(({ kind, from, to }) => kind !== "defines" && (from.name !== to.name || from.path !== to.path))
    .map((link) => ({ link, cost: costOf(link) }))
    .sort((a, b) => a.cost - b.cost);
  const pairs = groupBy(ranked, ({ link: { from, to } }) => [from.path, from.name, to.path, to.name].join("\0"));
  return [...pairs.values()].slice(0, limit).flatMap(([best]) => (best ? [best.link] : []));
}

export const linkSection = (links: readonly Link[]): Section =>
  section(
    "links",
    links.map(({ kind, from, to }) =>
      item(code(from.name), text(` ${kind} `), code(to.name), text(" ("), cite(lineAt(from)), text(")")),
    ),
  );

function fileItems(excerpts: readonly Excerpt[], limit: number, describe: (unit: Excerpt) => Span[]): Block[] {
  const files = [...groupBy(units(excerpts), ({ path }) => path)];
  const items = files.slice(0, limit).map(([path, group]) => {
    const parts = group.flatMap(describe).slice(0, shown.namesPerFile);
    return item(code(path), ...(parts.length > 0 ? [text(": "), ...commaSeparated(parts)] : []));
  });
  return files.length > limit ? [...items, item(text(`and ${plural(files.length - limit, "more file")}`))] : items;
}

export function fileSections(excerpts: readonly Excerpt[]): Section[] {
  const symbolOf = ({ symbol, kind }: Excerpt) => (symbol && kind !== "section" ? [code(clip(symbol, 60))] : []);
  const tests = units(excerpts.filter(isTest));
  const others = excerpts.filter((excerpt) => !isTest(excerpt));
  return [
    section("files", fileItems(others, shown.files, symbolOf)),
    section("tests", tests.slice(0, shown.tests).map(mention)),
  ];
}

export const unknownSection = (unknowns: readonly string[]): Section =>
  section(
    "unknowns",
    unknowns.map((unknown) => item(...spansOf(unknown))),
  );

/** Gives reasons only: repeating what was removed would put the false claim back on the page. */
export function removalSection(removed: readonly Removal[]): Section {
  const reasons = [...groupBy(removed, ({ reason }) => reason)];
  const blocks = reasons
    .slice(0, shown.removals)
    .map(([reason, group]) => item(text(`${plural(group.length, "statement")} that ${reason}.`)));
  const rest = reasons.slice(shown.removals).flatMap(([, group]) => group).length;
  if (rest > 0) blocks.push(item(text(`and ${rest} more, listed in the JSON field `), code("removed")));
  return section("removed", blocks);
}
