// The report on a feature when no model writes it: a flow's steps, or its components, or an example to copy. Each
// place comes with its doc line and the line that matters most, and the best few are quoted at more length.
import { posix } from "node:path";
import { groupBy } from "@x/common";
import { roleOf } from "@x/files/roles";
import { termCoverage } from "@x/search/internal";
import { section } from "../../document/sections";
import { cite, clip, code, commaSeparated, item, lineAt, paragraph, spansOf, text } from "../../document/spans";
import type { Block, Section, Span } from "../../document/types";
import { codeLines, isImport } from "../evidence/code-lines";
import { qualifiedName } from "../evidence/excerpt";
import type { Excerpt, Guide, Step, Wording } from "../evidence/types";
import { exampleSection } from "./example-section";
import { chainsOf, isLaterPiece, type Stop } from "./flow";
import { label, mention } from "./sections";
import { bestSnippet, keyLine, ownDoc } from "./snippet";

const shown = { snippets: 4, unlikelyInOverview: 14, components: 6, callees: 2, settings: 4, tests: 3, words: 6 };
const longest = { doc: 110, line: 110, name: 60, unlikelyUnit: 26 };

/** A test that calls none of the best units is listed if its name holds this share of the subject. */
const leastTestFit = 0.4;

export const lessLikelyTitle = "Less likely to matter";

/** What stands between a place and what it shows. The brief cuts its items here. */
export const gistMark = ": ";

const nameOf = (unit: Excerpt) => clip(qualifiedName(unit) ?? posix.basename(unit.path), longest.name);
const listOf = (names: readonly string[]) => commaSeparated(names.map((name) => code(clip(name, longest.name))));
const titled = (title: string, plain: Section): Section => ({ ...plain, title });
const isAmongFirst = (unit: Excerpt, count: number, { central }: Guide) => central.slice(0, count).includes(unit);
const isLikely = (unit: Excerpt, { central }: Guide) => central.includes(unit);

/** The route, job or command that a unit handles, and where that is registered if it is elsewhere. */
function whatItHandles(unit: Excerpt, guide: Guide): Span[] {
  const entry = guide.entries.get(unit);
  if (!entry) return [];
  const name = code(clip([entry.method, entry.name].filter(Boolean).join(" "), longest.name));
  const isCited = entry.path !== unit.path && isAmongFirst(unit, shown.snippets, guide);
  return [
    text(`, the handler of the ${entry.kind} `),
    name,
    ...(isCited ? [text(" ("), cite(lineAt(entry)), text(")")] : []),
  ];
}

interface Description {
  /** How it is tied to the other units. */
  wiring?: Span[];
  /** The member that is meant, where the unit is a whole class. */
  name?: string;
  number?: number;
}

/** A unit as an item of a list, with its doc line and its key line. The best few are quoted at more length. */
function describe(unit: Excerpt, guide: Guide, { wiring = [], name, number }: Description = {}): Block[] {
  const isPart = isLaterPiece(unit);
  // A function's doc line belongs to its first piece.
  const doc = isPart ? undefined : ownDoc(unit);
  const isQuoted = isAmongFirst(unit, shown.snippets, guide);
  const needsLine = !doc || (!isQuoted && isLikely(unit, guide));
  const line = needsLine ? keyLine(unit, guide.terms, guide.intent === "cause") : "";
  const gist = [
    ...(doc ? spansOf(clip(doc, longest.doc)) : []),
    ...(doc && line ? [text(" ")] : []),
    ...(line ? [code(clip(line, longest.line))] : []),
  ];
  const entry = item(
    ...(isPart ? [text("Part of ")] : []),
    ...label(name ? { ...unit, symbol: name, scope: undefined } : unit),
    ...whatItHandles(unit, guide),
    ...wiring,
    ...(gist.length > 0 ? [text(gistMark), ...gist] : []),
  );
  return [{ ...entry, ...(number && { number }) }, ...(isQuoted ? [bestSnippet(unit, guide.terms)] : [])];
}

function howReached({ from, caller, line, through, asValue, via, isGuess }: Step): Span[] {
  const verb = via ? "reached from" : asValue ? "passed on by" : "called by";
  return [
    text(`, ${isGuess ? "probably " : ""}${verb} `),
    code(caller ? clip(caller, longest.name) : nameOf(from)),
    text(` at line ${line}${via ? ` by ${clip(via, longest.line)}` : ""}`),
    ...(through && !via ? [text(" through "), code(clip(through, longest.name))] : []),
  ];
}

function whatItCalls(unit: Excerpt, guide: Guide): Span[] {
  const calls = guide.steps.filter(
    ({ from, to, asValue, isGuess }) => from === unit && !asValue && !isGuess && isLikely(to, guide),
  );
  const callees = [...new Set(calls.map(({ callee }) => callee))];
  return callees.length > 0 ? [text(", calling "), ...listOf(callees.slice(0, shown.callees))] : [];
}

/** Of a long unit that may not matter, only the lines around its key line are worth a look. */
function aroundKeyLine(unit: Excerpt, guide: Guide): Excerpt {
  const lines = unit.text.split("\n");
  if (lines.length <= longest.unlikelyUnit) return unit;
  const key = keyLine(unit, guide.terms, guide.intent === "cause");
  const centred = lines.findIndex((line) => line.trim() === key) - longest.unlikelyUnit / 2;
  const first = Math.min(Math.max(0, centred), lines.length - longest.unlikelyUnit);
  const startLine = unit.startLine + first;
  const text = lines.slice(first, first + longest.unlikelyUnit).join("\n");
  return { ...unit, startLine, endLine: startLine + longest.unlikelyUnit - 1, text };
}

/** The likely units by file, the best file first. The others follow in a list that says what they are. */
function componentSections(units: readonly Excerpt[], guide: Guide, title: string): Section[] {
  const likely = units.filter((unit) => isLikely(unit, guide));
  const files = [...groupBy(likely, ({ path }) => path)];
  const main = files.filter(([, own], rank) => own.length > 1 || rank < 2).slice(0, shown.components);
  const others = files.filter((file) => !main.includes(file)).flatMap(([, own]) => own);
  const group = (heading: Span, some: readonly Excerpt[]): Block[] => [
    { type: "heading", spans: [heading] },
    ...some.flatMap((unit) => describe(unit, guide, { wiring: whatItCalls(unit, guide) })),
  ];
  const blocks = [
    ...main.flatMap(([path, own]) => group(code(path), own)),
    ...(others.length > 0 ? group(text("In other files"), others) : []),
  ];
  const rest = units
    .filter((unit) => !likely.includes(unit))
    .slice(0, guide.intent === "overview" ? shown.unlikelyInOverview : undefined)
    .flatMap((unit) => describe(aroundKeyLine(unit, guide), guide));
  return [titled(title, section("explanation", blocks)), titled(lessLikelyTitle, section("related", rest))];
}

function chainBlocks(chain: readonly Stop[], guide: Guide): Block[] {
  return chain.flatMap(({ unit, step }, at): Block[] => {
    const name = step ? step.callee : unit.kind === "type" ? chain[at + 1]?.step?.caller : undefined;
    const heading: Block = {
      type: "heading",
      spans: [text("From "), code(name ? clip(name, longest.name) : nameOf(unit))],
    };
    return [
      ...(at === 0 ? [heading] : []),
      ...describe(unit, guide, { name, number: at + 1, wiring: step && howReached(step) }),
    ];
  });
}

function flowSections(guide: Guide): Section[] {
  const chains = chainsOf(guide);
  const remark =
    "Each chain follows calls in the code. The order of the chains is a guess, and they may not all be one flow.";
  const blocks = [
    ...(chains.length > 1 ? [paragraph(text(remark))] : []),
    ...chains.flatMap((chain) => chainBlocks(chain, guide)),
  ];
  const rest = guide.units.filter((unit) => !chains.flat().some((stop) => stop.unit === unit));
  const title =
    chains.length > 0 ? "Related code outside these steps" : "Related code, with no calls found between its parts";
  return [titled("Steps", section("flow", blocks)), ...componentSections(rest, guide, title)];
}

/** Reading an environment variable, or a member of something that is named as settings. */
const settingRead =
  /\b(?:getenv|environ(?:\.get)?|env(?:::var)?|settings|(?:\w*config|conf)(?:\.get)?)(?:[([]\s*["']([\w.:-]+)["']|\.(\w{4,}))/i;

function settingsSection(guide: Guide): Section {
  const reads = guide.units
    .filter((unit) => isLikely(unit, guide))
    .flatMap((unit) => {
      const isCentral = isAmongFirst(unit, shown.snippets, guide);
      const statements = new Set(codeLines(unit).filter((line) => !isImport(line)));
      return unit.text.split("\n").flatMap((line, at) => {
        const [, quoted, member] = (statements.has(line) && settingRead.exec(line)) || [];
        const name = quoted ?? member;
        const fit = termCoverage(name ?? "", guide.terms);
        const isSetting =
          name && name !== unit.symbol && (fit > 0 || (isCentral && (quoted || name === name.toUpperCase())));
        return isSetting ? [{ name, fit, source: line.trim(), path: unit.path, line: unit.startLine + at }] : [];
      });
    })
    .sort((a, b) => b.fit - a.fit);
  const firsts = [...groupBy(reads, ({ name }) => name).values()].flatMap((same) => same.slice(0, 1));
  const items = firsts
    .slice(0, shown.settings)
    .map((read) => item(cite(lineAt(read)), text(": "), code(clip(read.source, longest.line))));
  return titled("Settings that this code reads", section("configuration", items));
}

/** The tests that call the best units, and then those that only match the question. */
function testSection({ tests, fit }: Guide, excerpts: readonly Excerpt[]): Section {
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
    (excerpt) =>
      roleOf(excerpt.path) === "test" &&
      fit([{ ...excerpt, path: "" }]) >= leastTestFit &&
      !tests.some((test) => test.path === excerpt.path),
  );
  return section("tests", [...calling, ...matching.slice(0, 2).map(mention)].slice(0, shown.tests));
}

/** Says first that the match is weak, or else which words were taken to mean which. */
function wordingSection({ unmatched, readAs, ownWords }: Wording): Section {
  const pairs = readAs.flatMap(({ asked, written }, at) => [
    text(at === 0 ? "" : ", "),
    code(written),
    text(` for “${asked}”`),
  ]);
  const reading = pairs.length > 0 ? [paragraph(text("This report takes the code's "), ...pairs, text("."))] : [];
  if (unmatched.length === 0) return section("wording", reading);
  const offer = [
    text(" Near this subject, the repository uses the words "),
    ...listOf(ownWords.slice(0, shown.words)),
    text(". Ask again with those that fit."),
  ];
  const warning = paragraph(
    text("The code below may be beside the point: the best of it lacks "),
    ...listOf(unmatched.slice(0, shown.words)),
    text("."),
    ...(ownWords.length > 0 ? offer : []),
  );
  return titled("The match is weak", section("wording", [warning, ...reading]));
}

const titles: Partial<Record<Guide["intent"], string>> = { cause: "Where to look", addition: "Code to build on" };

export function guideSections(guide: Guide, excerpts: readonly Excerpt[]): Section[] {
  return [
    ...(guide.wording ? [wordingSection(guide.wording)] : []),
    ...(guide.example ? [exampleSection(guide.example)] : []),
    ...(guide.intent === "flow"
      ? flowSections(guide)
      : componentSections(guide.units, guide, titles[guide.intent] ?? "Components")),
    settingsSection(guide),
    testSection(guide, excerpts),
  ];
}
