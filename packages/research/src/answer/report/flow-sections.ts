// The report on a feature when no model writes it: a flow's steps, or its components, or an example to copy. Each
// place comes with its doc line and the line that matters most, and the best few are quoted at more length.
import { posix } from "node:path";
import { groupBy } from "@x/common";
import { roleOf } from "@x/files/roles";
import { section } from "../../document/sections";
import { cite, clip, code, commaSeparated, item, lineAt, paragraph, plural, spansOf, text } from "../../document/spans";
import type { Block, Section, Span } from "../../document/types";
import { isImport } from "../evidence/code-lines";
import { qualifiedName } from "../evidence/excerpt";
import type { Example, Excerpt, Guide, Step } from "../evidence/types";
import { chainsOf } from "./flow";
import { label, mention } from "./sections";
import { bestSnippet, keyLine, ownDoc } from "./snippet";

const shown = { snippets: 4, components: 6, callees: 3, settings: 5, tests: 4, siblings: 4, words: 8 };
const longest = { doc: 110, line: 110, name: 60 };

const nameOf = (unit: Excerpt) => clip(qualifiedName(unit) ?? posix.basename(unit.path), longest.name);
const listOf = (names: readonly string[]) => commaSeparated(names.map((name) => code(clip(name, longest.name))));
const titled = (title: string, plain: Section): Section => ({ ...plain, title });

/** The route, job or command that a unit handles, and where that is registered if it is elsewhere. */
function whatItHandles(unit: Excerpt, { entries }: Guide): Span[] {
  const entry = entries.get(unit);
  if (!entry) return [];
  const name = code(clip([entry.method, entry.name].filter(Boolean).join(" "), longest.name));
  const place = entry.path === unit.path ? [] : [text(" ("), cite(lineAt(entry)), text(")")];
  return [text(`, the handler of the ${entry.kind} `), name, ...place];
}

/** A unit as an item of a list. `wiring` says how it is tied to the others. */
function describe(unit: Excerpt, guide: Guide, wiring: Span[] = [], number?: number): Block[] {
  const doc = ownDoc(unit);
  const isQuoted = guide.units.indexOf(unit) < shown.snippets;
  const line = isQuoted && doc ? "" : keyLine(unit, guide.terms, guide.intent === "cause");
  const shows = [
    ...(doc ? spansOf(`${clip(doc, longest.doc)} `) : []),
    ...(line ? [code(clip(line, longest.line))] : []),
  ];
  const entry = item(
    ...label(unit),
    ...whatItHandles(unit, guide),
    ...wiring,
    ...(shows.length > 0 ? [text(": "), ...shows] : []),
  );
  return [{ ...entry, ...(number && { number }) }, ...(isQuoted ? [bestSnippet(unit, guide.terms)] : [])];
}

function howReached({ from, line, through, asValue, via }: Step): Span[] {
  if (via) return [text(", reached from "), code(nameOf(from)), text(` at line ${line} by ${clip(via, longest.line)}`)];
  const how = through ? [text(" through "), code(clip(through, longest.name))] : [];
  return [text(asValue ? ", passed on by " : ", called by "), code(nameOf(from)), text(` at line ${line}`), ...how];
}

function whatItCalls(unit: Excerpt, { steps }: Guide): Span[] {
  const callees = [
    ...new Set(steps.filter(({ from, asValue }) => from === unit && !asValue).map(({ callee }) => callee)),
  ];
  return callees.length > 0 ? [text(", calling "), ...listOf(callees.slice(0, shown.callees))] : [];
}

/** The files with most to say, each with its best units first. The rest are only listed. */
function componentSections(units: readonly Excerpt[], guide: Guide, title: string): Section[] {
  const files = [...groupBy(units, ({ path }) => path)];
  const main = files.filter(([, own], rank) => own.length > 1 || rank < 2).slice(0, shown.components);
  const describeAll = (some: readonly Excerpt[]) =>
    some.flatMap((unit) => describe(unit, guide, whatItCalls(unit, guide)));
  const components = main.flatMap(([path, own]): Block[] => [
    { type: "heading", spans: [code(path)] },
    ...describeAll(own),
  ]);
  const rest = files.filter((file) => !main.includes(file)).flatMap(([, own]) => own);
  return [titled(title, section("explanation", components)), section("related", describeAll(rest))];
}

function flowSections(guide: Guide): Section[] {
  const chains = chainsOf(guide);
  const blocks = chains.flatMap((chain): Block[] => [
    ...chain.slice(0, 1).map(({ unit }): Block => ({ type: "heading", spans: [text("From "), code(nameOf(unit))] })),
    ...chain.flatMap(({ unit, step }, at) => describe(unit, guide, step ? howReached(step) : [], at + 1)),
  ]);
  const apart =
    chains.length > 1
      ? [paragraph(text("Each chain follows resolved calls. Their order among each other is a guess."))]
      : [];
  const rest = guide.units.filter((unit) => !chains.flat().some((stop) => stop.unit === unit));
  return [
    titled("Steps", section("flow", [...apart, ...blocks])),
    ...componentSections(rest, guide, chains.length > 0 ? "Related code outside these chains" : "Components"),
  ];
}

/** How the places that name an example are introduced, and how many are shown, by the role of their file. */
const placeKinds = [
  { roles: ["source", "declaration"], lead: "Used or registered", most: 4 },
  { roles: ["data"], lead: "Configured", most: 2 },
  { roles: ["test"], lead: "Tested", most: 1 },
  { roles: ["docs", "example"], lead: "Documented", most: 1 },
];

function exampleSection({ symbol, base, siblings, places }: Example): Section {
  const others = listOf(siblings.slice(0, shown.siblings).map(({ name }) => name));
  const more = siblings.length > shown.siblings ? ` and ${siblings.length - shown.siblings} more.` : ".";
  const kinship = base
    ? [text(" It extends "), code(base.qualifiedName), text(" ("), cite(lineAt(base)), text("), like ")]
    : [text(" It is named like ")];
  const opening = paragraph(
    text("The closest existing code is "),
    code(clip(symbol.qualifiedName, longest.name)),
    text(" ("),
    cite(lineAt(symbol)),
    text(")."),
    ...(siblings.length > 0
      ? [...kinship, ...others, text(more)]
      : [text(" No sibling of it was found, so it may be no pattern to copy.")]),
  );
  const items = placeKinds.flatMap(({ roles, lead, most }) => {
    const own = places.filter(({ role }) => roles.includes(role));
    // One line of each file comes before a second line of any.
    const files = [...groupBy(own, ({ path }) => path).values()];
    const listed = [...files.flatMap((lines) => lines.slice(0, 1)), ...files.flatMap((lines) => lines.slice(1))].slice(
      0,
      most,
    );
    const rest = own.length > most ? [text(`, and ${plural(own.length - most, "more such line")}`)] : [];
    return listed.map((place, at) =>
      item(
        text(`${lead} at `),
        cite(lineAt(place)),
        text(": "),
        code(clip(place.text, longest.line)),
        ...(at === most - 1 ? rest : []),
      ),
    );
  });
  return titled("An example to follow", section("recommendation", [opening, ...items]));
}

/** Reading an environment variable, or a member of something that is named as settings. */
const settingRead =
  /\b(?:getenv|environ(?:\.get)?|env(?:::var)?|settings|config)(?:[([]\s*["']([\w.:-]+)["']|\.(\w{4,}))/i;

function settingsSection({ units }: Guide): Section {
  const reads = units.flatMap((unit) =>
    unit.text.split("\n").flatMap((line, at) => {
      const [, quoted, member] =
        (isImport(line) || (unit.symbol && line.includes(`${unit.symbol}(`)) ? undefined : settingRead.exec(line)) ??
        [];
      const name = quoted ?? member;
      return name ? [{ name, source: line.trim(), path: unit.path, line: unit.startLine + at }] : [];
    }),
  );
  const firsts = [...groupBy(reads, ({ name }) => name).values()].flatMap((same) => same.slice(0, 1));
  const items = firsts
    .slice(0, shown.settings)
    .map((read) => item(cite(lineAt(read)), text(": "), code(clip(read.source, longest.line))));
  return titled("Settings that this code reads", section("configuration", items));
}

/** The tests that call the best units, and then those that only match the question. */
function testSection({ tests }: Guide, excerpts: readonly Excerpt[]): Section {
  const calling = tests.map(({ from, to, ...site }) =>
    item(
      code(clip(from.name, longest.name)),
      text(" calls "),
      code(clip(to.name, longest.name)),
      text(" ("),
      cite(lineAt(site)),
      text(")"),
    ),
  );
  const matching = excerpts.filter(
    ({ path, symbol }) => symbol && roleOf(path) === "test" && !tests.some((test) => test.path === path),
  );
  return section("tests", [...calling, ...matching.slice(0, 2).map(mention)].slice(0, shown.tests));
}

function weakMatchSection({ unmatched, ownWords }: Guide): Section {
  const offer =
    ownWords.length > 0
      ? [
          text(" Near this subject, the repository uses the words "),
          ...listOf(ownWords.slice(0, shown.words)),
          text(". Ask again with those that fit."),
        ]
      : [];
  const warning = paragraph(
    text("The code below may be beside the point: the best of it lacks "),
    ...listOf(unmatched.slice(0, shown.words)),
    text("."),
    ...offer,
  );
  return titled("The match is weak", section("overview", unmatched.length > 0 ? [warning] : []));
}

const titles: Partial<Record<Guide["intent"], string>> = { cause: "Where to look", addition: "Code to build on" };

export function guideSections(guide: Guide, excerpts: readonly Excerpt[]): Section[] {
  return [
    weakMatchSection(guide),
    ...(guide.example ? [exampleSection(guide.example)] : []),
    ...(guide.intent === "flow"
      ? flowSections(guide)
      : componentSections(guide.units, guide, titles[guide.intent] ?? "Components")),
    settingsSection(guide),
    testSection(guide, excerpts),
  ];
}
