import { posix } from "node:path";
import { plural } from "@x/common";
import { chainOf, isPath, wordsOf } from "../citations/mentions";
import { type Located, type Pins, pinOf } from "../citations/pin";
import { parsePins, withPins } from "../citations/pin-comment";
import { type Place, placesIn, replacePlaces } from "../citations/places";
import { formatRange, rangeOf } from "../document/spans";
import type { Pin, SourceRange } from "../document/types";

/** How one citation of a document stands. Its range is the one that the document gives. */
export interface CheckedCitation extends SourceRange {
  /** The document's line. */
  line: number;
  /** `unhashed`: it has no hash, and passed the checks that are possible without one. */
  state: Located["state"] | "unhashed";
  movedTo?: SourceRange;
  problem?: string;
}

export interface DocumentOptions {
  pins: Pins;
  /** Every indexed path. */
  paths: ReadonlySet<string>;
  /** The document's folder, from the root: links are relative to it. */
  folder: string;
}

interface Checked extends Pick<CheckedCitation, "state" | "problem"> {
  place: Place;
  /** What the document should hold for this citation from now on. */
  pin?: Pin;
}

const problems = { changed: "the cited text has changed", missing: "the file is gone" };

/** From the root, from the document, or as the end of exactly one indexed path. */
function resolvePath({ path: written, fragment }: Place, { paths, folder }: DocumentOptions): string[] {
  const path = posix.normalize(written.replaceAll("\\", "/")).replace(/^\//, "");
  const spellings = [path, posix.join(folder, path)];
  const exact = (fragment ? spellings.reverse() : spellings).find((spelling) => paths.has(spelling));
  return exact ? [exact] : [...paths].filter((known) => known.endsWith(`/${path}`));
}

async function checkUnhashed(place: Place, path: string, pins: Pins): Promise<Checked> {
  const citation = await pins.cite({ ...rangeOf(place), path });
  if (!citation)
    return {
      place,
      state: "changed",
      problem: `the file has ${plural((await pins.linesOf(path))?.length ?? 0, "line")}`,
    };
  const name = place.beside && !isPath(place.beside) ? chainOf(place.beside).at(-1) : undefined;
  const around = await pins.unitsAround(citation);
  if (name && !wordsOf(`${citation.text} ${around.join(" ")}`).includes(name)) {
    return { place, state: "changed", problem: `those lines do not hold ${name}` };
  }
  return { place, state: "unhashed", pin: pinOf(citation) };
}

async function checkPlace(
  place: Place,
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
  // `localhost:3000` and `12:30` have the same form.
  if (!isPath(place.path)) return undefined;
  return {
    place,
    state: "missing",
    problem: rival ? `${candidates.length} files have that name` : "no indexed file has that path",
  };
}

/** Checks every citation, and gives the document as it should be: moves followed, and all that holds pinned. */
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
  return { citations, fixed: withPins(followed, [...pins.values()]) };
}
