import { posix } from "node:path";
import { plural } from "@x/common";
import { holdsName } from "../citations/holds";
import { chainOf, isPath } from "../citations/mentions";
import { type Located, type Pin, type Pins, pinOf } from "../citations/pin";
import { parsePins, withPins } from "../citations/pin-comment";
import { placesIn, replacePlaces, type WrittenPlace } from "../citations/places";
import { formatRange, rangeOf } from "../document/spans";
import type { SourceRange } from "../document/types";
import { missingPathsIn, type PathOptions } from "./named-paths";

/** The result of checking one citation of a document. Its range is the one that the document gives. */
export interface CheckedCitation extends SourceRange {
  /** The document's line. */
  line: number;
  /** `unhashed`: it has no hash, and passed the checks that are possible without one. */
  state: Located["state"] | "unhashed";
  movedTo?: SourceRange;
  problem?: string;
}

export interface DocumentOptions extends PathOptions {
  pins: Pins;
}

interface Checked extends Pick<CheckedCitation, "state" | "problem"> {
  place: WrittenPlace;
  /** What the document should hold for this citation from now on. */
  pin?: Pin;
}

const problems = { changed: "the cited text has changed", missing: "the file is gone" };

/** The indexed files that a path could mean: from the root, from the document's folder, or as the end of a path. */
function resolvePath({ path: written, fragment }: WrittenPlace, { paths, folder }: DocumentOptions): string[] {
  const path = posix.normalize(written.replaceAll("\\", "/")).replace(/^\//, "");
  const spellings = [path, posix.join(folder, path)];
  const exact = (fragment ? spellings.reverse() : spellings).find((spelling) => paths.has(spelling));
  if (exact) return [exact];
  // An accented letter has two Unicode spellings, and the document may use another one than the disk.
  const composed = spellings.map((spelling) => spelling.normalize());
  const same = [...paths].find((known) => composed.includes(known.normalize()));
  const ending = `/${path.normalize()}`;
  return same ? [same] : [...paths].filter((known) => known.normalize().endsWith(ending));
}

/** Whether a place that matches no single file was meant as one. `localhost:3000` and `12:30` have the same form. */
function meansFile(place: WrittenPlace, options: DocumentOptions): boolean {
  const { path, fillsCodeSpan } = place;
  if (path.includes("://")) return false;
  if (isPath(path)) return true;
  if (!fillsCodeSpan) return false;
  // In a command such as `pytest tests/a.py:3`, only the last word is the path.
  const lastWord = path.replace(/^.*[\s(]/, "");
  if (lastWord !== path && resolvePath({ ...place, path: lastWord }, options).length > 0) return false;
  if (isPath(path.replace(/[\s()]/g, "_")) || /(^|\/)(Make|Docker|Gem|Rake|Just)file$/.test(path)) return true;
  // With no extension, `bin/deploy:3` differs from the image `library/node:20` only by starting in a real folder.
  const topFolder = /^[^/]+\//.exec(path)?.[0];
  return topFolder !== undefined && [...options.paths].some((known) => known.startsWith(topFolder));
}

async function checkUnhashed(place: WrittenPlace, path: string, pins: Pins): Promise<Checked> {
  const citation = await pins.cite({ ...rangeOf(place), path });
  if (!citation)
    return {
      place,
      state: "changed",
      problem: `the file has ${plural((await pins.linesOf(path))?.length ?? 0, "line")}`,
    };
  const name = place.beside && !isPath(place.beside) ? chainOf(place.beside).at(-1) : undefined;
  const scope = (await pins.unitsAround(citation)).join(" ");
  if (name && !holdsName({ text: citation.text, scope }, name)) {
    return { place, state: "changed", problem: `those lines do not hold ${name}` };
  }
  return { place, state: "unhashed", pin: pinOf(citation) };
}

async function checkPlace(
  place: WrittenPlace,
  pinned: ReadonlyMap<string, Pin>,
  options: DocumentOptions,
): Promise<Checked | undefined> {
  const candidates = resolvePath(place, options);
  const spellings = [...candidates, place.path, posix.join(options.folder, place.path)];
  const pin = spellings.map((path) => pinned.get(formatRange({ ...place, path }))).find(Boolean);
  if (pin) {
    const { state, pin: now } = await options.pins.locate(pin);
    return {
      place,
      state,
      pin: now,
      ...((state === "changed" || state === "missing") && { problem: problems[state] }),
    };
  }
  const [path, rival] = candidates;
  if (path && !rival) return checkUnhashed(place, path, options.pins);
  if (!meansFile(place, options)) return undefined;
  return {
    place,
    state: "missing",
    problem: rival ? `${candidates.length} files have that name` : "no indexed file has that path",
  };
}

/** Checks every citation, and gives a fixed document, in which moves are followed and sound citations are pinned. */
export async function checkDocument(markdown: string, options: DocumentOptions) {
  const pinned = new Map(parsePins(markdown).map((pin) => [formatRange(pin), pin]));
  const checked = new Map<number, Checked>();
  for (const place of placesIn(markdown)) {
    const result = await checkPlace(place, pinned, options);
    if (result) checked.set(place.from, result);
  }
  const citations = [...checked.values()].map(
    ({ place, state, pin, problem }): CheckedCitation => ({
      ...rangeOf(place),
      line: place.line,
      state,
      ...(pin && state === "moved" && { movedTo: rangeOf(pin) }),
      ...(problem && { problem }),
    }),
  );
  const followed = replacePlaces(markdown, ({ from, fragment }) => {
    const { state, pin } = checked.get(from) ?? {};
    if (!pin || state !== "moved") return undefined;
    return fragment ? { ...pin, path: posix.relative(`/${options.folder}`, `/${pin.path}`) } : pin;
  });
  // Where moved code takes the very lines of a changed citation, the stale pin wins, so the drift stays visible.
  const staleLast = [...checked.values()].sort((a, b) => Number(!!a.problem) - Number(!!b.problem));
  const pins = new Map(staleLast.flatMap(({ pin }) => (pin ? [[formatRange(pin), pin] as const] : [])));
  return { citations, missingPaths: missingPathsIn(markdown, options), fixed: withPins(followed, [...pins.values()]) };
}
