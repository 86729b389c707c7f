import { createHash } from "node:crypto";
import { matchOutsideCodeBlocks } from "../citations/markdown";
import type { Pin } from "../citations/pin";
import { parsePins, withoutPins, withPins } from "../citations/pin-comment";
import { renderSpans } from "../document/markdown";
import { cite, commaSeparated } from "../document/spans";
import { type NoteKind, noteKinds } from "./kinds";

/** A note as its file holds it. */
export interface StoredNote {
  kind: NoteKind;
  text: string;
  /** An ISO date. A note that someone wrote in an editor may have none. */
  created?: string;
  pins: Pin[];
}

const version = 1;
const conflictMarker = /^(?:<{7}|>{7})(?: |$)/gm;
const citesLine = /\n+Cites: [^\n]*$/;

export function formatNote({ kind, text, created, pins }: StoredNote): string {
  const head = `---\ncairn-note: ${version}\nkind: ${kind}\ncreated: ${created}\n---\n\n${text}\n`;
  if (pins.length === 0) return head;
  return withPins(`${head}\nCites: ${renderSpans(commaSeparated(pins.map(cite)))}`, pins);
}

/** Any Markdown is a note. Throws if it is from a newer Cairn, is in the middle of a merge, or has damaged hashes. */
export function parseNote(markdown: string): StoredNote {
  if (matchOutsideCodeBlocks(markdown, conflictMarker).length > 0)
    throw new Error("it has an unresolved merge conflict");
  const [frontMatter = "", fields = ""] = /^---[ \t]*\n([\s\S]*?)\n---[ \t]*\n/.exec(markdown) ?? [];
  const field = (name: string) => new RegExp(`^${name}: *["']?([^"'\\s]+)`, "m").exec(fields)?.[1];
  if (Number(field("cairn-note")) > version) throw new Error("it was written by a newer Cairn");
  const pins = parsePins(markdown);
  const body = withoutPins(markdown.slice(frontMatter.length)).trim();
  return {
    kind: noteKinds.find((kind) => kind === field("kind")) ?? "learning",
    text: pins.length > 0 ? body.replace(citesLine, "").trimEnd() : body,
    created: field("created"),
    pins,
  };
}

/** Named by content, so that notes from two branches never collide and the same note is never kept twice. */
export function fileNameOf({ kind, text, pins }: StoredNote): string {
  const content = JSON.stringify([kind, text, pins.map(({ path, hash }) => [path, hash])]);
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z\d]{1,20}/g) ?? [kind];
  return `${words.slice(0, 6).join("-")}-${createHash("sha256").update(content).digest("hex").slice(0, 8)}.md`;
}

export const noteIdOf = (fileName: string): string =>
  /-([\da-f]{8})\.md$/i.exec(fileName)?.[1] ?? fileName.slice(0, -3);
