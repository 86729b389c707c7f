// The opening of a report on something to add: the example, and each file that had to know about it.
import { posix } from "node:path";
import { section } from "../../document/sections";
import { cite, clip, code, commaSeparated, item, lineAt, paragraph, plural, text } from "../../document/spans";
import type { Block, Section, Span } from "../../document/types";
import type { Example, ExamplePlace } from "../evidence/types";

const shown = { siblings: 5, furtherFiles: 6 };
const longest = { line: 100, name: 60 };

/** How each kind of place is introduced, and how many of its files have a line quoted. The others are only named. */
const kinds: Record<ExamplePlace["kind"], { lead: string; quoted: number }> = {
  defined: { lead: "Its own code", quoted: 2 },
  registered: { lead: "Used or registered", quoted: 5 },
  configured: { lead: "Configured", quoted: 2 },
  tested: { lead: "Tested", quoted: 1 },
  documented: { lead: "Documented", quoted: 1 },
};

function listOf(names: readonly string[], limit: number): Span[] {
  const listed = commaSeparated(names.slice(0, limit).map((name) => code(clip(name, longest.name))));
  return [...listed, text(names.length > limit ? ` and ${names.length - limit} more.` : ".")];
}

function opening({ symbol, base, siblings }: Example): Block {
  const kinship = base
    ? [text(" It extends "), code(base.qualifiedName), text(" ("), cite(lineAt(base)), text("), like ")]
    : [text(" It is named like ")];
  const names = siblings.map(({ name }) => name);
  return paragraph(
    text("The closest existing code is "),
    code(clip(symbol.qualifiedName, longest.name)),
    text(" ("),
    cite(lineAt(symbol)),
    text(")."),
    ...(names.length > 0
      ? [...kinship, ...listOf(names, shown.siblings)]
      : [text(" No sibling of it was found, so it may be no pattern to copy.")]),
  );
}

function placeItems(places: readonly ExamplePlace[], { lead, quoted }: (typeof kinds)["defined"]): Block[] {
  const further = places.slice(quoted).map(({ path }) => path.split("/").slice(-2).join(posix.sep));
  return places
    .slice(0, quoted)
    .map((place, at) =>
      item(
        text(`${lead} at `),
        cite(lineAt(place)),
        text(": "),
        code(clip(place.text, longest.line)),
        ...(place.otherLines > 0 ? [text(`, and on ${plural(place.otherLines, "more line")}`)] : []),
        ...(at === quoted - 1 && further.length > 0
          ? [text(". Also in "), ...listOf(further, shown.furtherFiles)]
          : []),
      ),
    );
}

export function exampleSection(example: Example): Section {
  const { places, unreadFiles } = example;
  const items = Object.entries(kinds).flatMap(([name, kind]) =>
    placeItems(
      places.filter((place) => place.kind === name),
      kind,
    ),
  );
  const unread = unreadFiles > 0 ? [paragraph(text(`${plural(unreadFiles, "more file")} may name it.`))] : [];
  return { ...section("recommendation", [opening(example), ...items, ...unread]), title: "An example to follow" };
}
